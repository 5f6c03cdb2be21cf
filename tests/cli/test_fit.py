"""`smoothdamp fit` and `smoothdamp jitter --pair`, and their pictures."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import smoothdamp as sd
from smoothdamp._cli import main

DT = sd.timing.Hitch(1 / 60, every=1, length=0.1).frames(4.5)
TIME = np.cumsum(DT)
CAR = 20 * TIME
CAMERAS = {name: sd.follow(CAR, 0.2, dt=DT, smoother=name).position for name in ("unity", "exact")}


@pytest.fixture(autouse=True)
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = {"time": TIME, "car": CAR, "bird": np.sin(5 * TIME), "wall": 0 * TIME} | CAMERAS
    pd.DataFrame(columns).to_csv("log.csv", index=False)


def test_fit_prints_the_smoother_and_saves_a_picture(capsys):
    assert main(["fit", "log.csv", "car", "unity"]) == 0
    assert "unity behind car: It is unity with a smooth time of 0.2 s" in capsys.readouterr().out
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("follower", ["bird", "wall"])
def test_no_fit_is_null_in_json(capsys, follower):
    assert main(["fit", "log.csv", "car", follower, "--json"]) == 1
    printed = capsys.readouterr().out
    assert "NaN" not in printed
    assert json.loads(printed)["smoother"] is None


def test_fit_refuses_an_unknown_signal(capsys):
    assert main(["fit", "log.csv", "car", "untiy"]) == 2
    assert "Did you mean 'unity'" in capsys.readouterr().err


def test_a_pair_fails_only_if_it_shakes(capsys):
    assert main(["jitter", "log.csv", "--pair", "car", "unity", "--json"]) == 1
    pair = json.loads(capsys.readouterr().out)["pair"]
    assert pair["fit"]["smoother"] == "unity"
    assert pair["shake"]["peak"] > 0.25 > 100 * pair["shake"]["exact_peak"]
    assert main(["jitter", "log.csv", "--pair", "car", "exact"]) == 0


def test_the_fit_is_drawn_over_the_logged_gap():
    drawing = sd.fit(TIME, CAR, CAMERAS["unity"]).plot(ax=Figure().subplots(2))
    for name in ("gap", "unity"):
        drawn = drawing.artists[name].get_ydata()
        np.testing.assert_allclose(drawn[10:], (CAR - CAMERAS["unity"])[10:], atol=1e-3)


def test_the_pair_is_drawn_beside_what_exact_would_give():
    drawing = sd.jitter.compare(TIME, CAR, CAMERAS["unity"]).plot(ax=Figure().subplots(3))
    np.testing.assert_allclose(drawing.artists["exact gap"].get_ydata()[100:], 4, atol=1e-3)
    np.testing.assert_array_equal(drawing.artists["shakes"].get_xdata(), TIME[DT > 0.05])
