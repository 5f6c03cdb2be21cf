import csv
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.image import imread

import smoothdamp as sd
from smoothdamp._cli import files, main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run_line(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run_line


def read_csv(name):
    with open(name, newline="") as stream:  # noqa: PTH123
        return list(csv.DictReader(stream))


def test_the_default_sweep_tells_where_unity_overshoots(run, tmp_path):
    status, out, _ = run("sweep")
    unity = sd.sweep(dt=1 / np.arange(20, 241)).overshoot_up
    worst = unity.isel(unity.argmax(...))
    rows = {line.split()[0]: line.split()[1:] for line in out.splitlines() if line}
    assert status == 0
    assert "221 frame rates from 20 to 240 fps" in out
    assert rows["gems"][:2] == ["100%", "100%"]
    assert " ".join(rows["unity"]) == (
        f"{(unity > 0.01).mean():.0%} 0% {worst:.4g} up at {worst.fps:g} fps"
    )
    assert rows["zero_check"] == rows["moving_target"] == ["0%", "0%", "none"]
    assert str(tmp_path / "sweep.png") in out
    assert imread(tmp_path / "sweep.png").std() > 0


def test_a_chosen_metric_comes_first_and_uses_the_reference_that_is_given(run):
    line = "sweep lerp --fps 30 60 --target Sine(1) --metric deviation --reference-dt 1/60"
    status, out, _ = run(line)
    sine = sd.inputs.Sine(1)
    expected = sd.sweep("lerp", dt=1 / 30, target=sine, metrics="deviation", reference_dt=1 / 60)
    assert status == 0
    assert out.startswith("Deviation, in units, against the same run at 60 fps:")
    assert f"0 at 60 fps   {expected.deviation.item():.4g} at 30 fps" in out


def test_the_csv_holds_the_librarys_numbers(run):
    run("sweep unity gems --fps 30,60 --smooth-time 0.1:0.3:0.1 --precision mono --csv runs.csv")
    expected = sd.sweep(
        ["unity", "gems"], dt=[1 / 30, 1 / 60], smooth_time=[0.1, 0.2, 0.3], precision="mono"
    )
    written = [float(row["final_position"]) for row in read_csv("runs.csv")]
    assert written == expected.final_position.values.ravel().tolist()


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("--timing unsteady --spread 0.5 --seeds 1", {"dt": sd.timing.Unsteady(0.01, 0.03)}),
        ("--timing hitch --length 0.2", {"dt": sd.timing.Hitch(0.02, 1, 0.2)}),
        ("--timing vsync --miss 0.3 --seeds 1", {"dt": sd.timing.VSync(50, 0.3)}),
        ("--neutral 0 --snap", {"input": sd.inputs.KeyCycle(neutral=0, snap=True)}),
        (
            "--input 'Jump(1)' --targeting absolute",
            {"input": sd.inputs.Jump(1), "targeting": "absolute"},
        ),
        (
            "--target -179 --position 179 --period 360",
            {"target": -179, "position": 179, "period": 360},
        ),
    ],
)
def test_options_reach_the_run(run, options, settings):
    assert run(f"sweep unity --fps 50 --csv runs.csv {options}")[0] == 0
    (row,) = read_csv("runs.csv")
    assert float(row["final_position"]) == sd.simulate(**{"dt": 0.02} | settings).end_position[-1]


@pytest.mark.parametrize("command", ["sweep", "trace"])
def test_every_example_in_the_help_runs(run, command):
    status, out, _ = run(f"{command} --help")
    examples = re.findall(r"^  smoothdamp (.*)", out, re.MULTILINE)
    assert status == 0
    assert len(examples) >= 3
    for example in examples:
        assert run(example)[::2] == (0, ""), example


def test_trace_writes_every_frame_and_reads_one_out(run, tmp_path):
    status, out, _ = run("trace --dt 0.01667 --inspect 80 --csv frames.csv")
    written = np.array([row["end_position"] for row in read_csv("frames.csv")], np.float32)
    assert status == 0
    assert written.tolist() == sd.simulate(dt=0.01667).end_position.tolist()
    assert re.search(r"stops +201\n", out)
    assert re.search(r"Frame 80\n.* distance +0.0\n", out, re.DOTALL)
    assert imread(tmp_path / "trace.png").std() > 0


def test_a_grid_too_large_to_draw_still_gives_its_table(run, tmp_path):
    status, out, _ = run("sweep --fps 30 60 --smooth-time 1:5 --speed 1:5")
    assert status == 0
    assert "worst case" in out
    assert "No picture" in out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep unty", "Did you mean 'unity'"),
        ("swep", "invalid choice"),
        ("sweep --fps 0", "--fps must be a positive rate"),
        ("sweep --fps nan", "--fps must be a positive rate"),
        ("sweep --fps 60:30", "must rise"),
        ("sweep --fps 1:1e12", "the limit is"),
        ("sweep --fps 1:inf", "not a number, or a range"),
        ("sweep --fps fast", "not a number, or a range"),
        ("sweep --fps 60 60", "duplicate"),
        ("sweep --smooth-time -1", "smooth_time must be"),
        ("sweep --dt 0.01 --fps 60", "--dt cannot be combined with --fps"),
        ("sweep --dt 'Unsteady(2, 1)'", "low must not be above"),
        ("sweep --miss 0.5", "--miss needs --timing vsync"),
        ("sweep --seeds 5", "--seeds needs a random timing"),
        ("sweep --target 1 --neutral 0", "--neutral cannot be combined with --target"),
        ("sweep --input 'print(1)'", "is not a number or a value"),
        ("sweep --metric overshot_up", "Did you mean 'overshoot_up'"),
        ("sweep --reference-dt 1/60", "needs --metric deviation or peak_shake"),
        ("sweep --metric deviation --reference-dt 0.1,0.2", "one frame time"),
        ("sweep --duration 1e9", "50,000,000"),
        ("sweep --png missing/a.png", "there is no folder"),
        ("sweep --csv .", "is a folder"),
        ("sweep --csv a --png a", "different files"),
        ("sweep --png a.txt --csv a.csv", "the suffix of --png a.txt must be one of"),
        ("loop --png a.pgf", "the suffix of --png a.pgf must be one of"),
        ("trace unity gems", "one smoother"),
        ("trace --fps 30:60", "use sweep"),
        ("trace --inspect 999 --csv a.csv", "frame to inspect"),
        ("trace --inspect soon", "not a frame"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, tmp_path, line, message):
    status, out, errors = run(line)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("trace --png a.svg", b"<?xml"),
        ("sweep --fps 60 --png a.PDF", b"%PDF"),
        ("loop none --fps 60 --png a.jpg", b"\xff\xd8"),
        ("trace --png a", b"\x89PNG"),
    ],
)
def test_a_picture_has_the_format_that_its_name_asks_for(run, tmp_path, line, start):
    assert run(line)[0] == 0
    assert (tmp_path / line.split()[-1]).read_bytes().startswith(start)


def raise_type_error(*arguments, **options):
    raise TypeError("a bug")


@pytest.mark.parametrize(
    ("line", "name", "bug"),
    [
        ("sweep", "smoothdamp.sweep", raise_type_error),
        ("sweep", "smoothdamp.sweep", lambda: None),  # Python objects, in a line of ours
        ("trace", "smoothdamp.simulate", lambda **_: np.ones(2) + np.ones(3)),
        ("sweep --fps 60", "smoothdamp.plot.sweep", lambda *_: int("a bug")),
        ("jitter log.csv", "smoothdamp.jitter.diagnose", np.linalg.solve),
    ],
)
def test_a_bug_is_a_traceback_and_not_bad_input(run, tmp_path, monkeypatch, line, name, bug):
    (tmp_path / "log.csv").write_text(LOG)
    monkeypatch.setattr(name, bug)
    with pytest.raises((TypeError, ValueError)):
        run(line)


def test_a_failed_write_leaves_the_old_file_whole(run, tmp_path, monkeypatch):
    def fill_the_disk(figure, stream, **options):
        stream.write(b"half a picture")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fill_the_disk)
    (tmp_path / "sweep.png").write_text("old")
    status, _, errors = run("sweep --fps 60")
    assert status == 2
    assert "sweep.png: No space left" in errors
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_text_in_a_csv_cannot_become_a_formula(tmp_path):
    import pandas as pd

    cells = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "-1.5", "unity"]
    files.write_csv(pd.DataFrame({"name": cells}), tmp_path / "cells.csv")
    written = [row["name"] for row in read_csv(tmp_path / "cells.csv")]
    assert written == [f"'{cell}" for cell in cells[:5]] + cells[5:]


@pytest.mark.parametrize(
    ("forced", "status", "words"),
    [("portable", 0, "(portable back end)"), ("avx9", 2, "SMOOTHDAMP_BACKEND")],
)
def test_the_version_names_the_back_end(monkeypatch, forced, status, words):
    monkeypatch.setenv("SMOOTHDAMP_BACKEND", forced)
    command = [sys.executable, "-m", "smoothdamp", "--version"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (done.returncode, done.stdout.count("\n")) == (status, 1)
    assert words in done.stdout


def test_a_negative_number_in_any_spelling_is_not_taken_for_an_option(run):
    status, _, _ = run("sweep unity --fps 60 --velocity -1:0 -1/2 -2e1 --csv runs.csv")
    assert status == 0
    assert [float(row["velocity"]) for row in read_csv("runs.csv")] == [-1, 0, -0.5, -20]


CAPTURE = "MsBetweenPresents\n" + "16\n17\n" * 20
LOG = "time,x\n" + "".join(f"{i / 60},{i}\n" for i in range(40))


@pytest.mark.parametrize("alias", ["same name", "symlink_to", "hardlink_to"])
@pytest.mark.parametrize(
    "line",
    [
        "sweep --capture game.csv --csv",
        "sweep --capture other.csv game.csv --png",
        "trace --capture game.csv --csv",
        "loop --capture game.csv --csv",
        "jitter game.csv --png",
    ],
)
def test_no_command_writes_over_a_file_that_it_reads(run, tmp_path, line, alias):
    text, output = LOG if "jitter" in line else CAPTURE, "game.csv"
    for name in ("game.csv", "other.csv"):
        (tmp_path / name).write_text(text)
    if alias != "same name":
        output = "link.png"
        getattr(tmp_path / output, alias)(tmp_path / "game.csv")
    status, _, errors = run(f"{line} {output}")
    assert status == 2
    assert "would overwrite the input game.csv" in errors
    assert (tmp_path / "game.csv").read_text() == text


def test_two_outputs_that_are_one_file_by_a_hard_link_are_refused(run, tmp_path):
    (tmp_path / "a.png").touch()
    (tmp_path / "b.csv").hardlink_to(tmp_path / "a.png")
    assert "must be different files" in run("sweep --png a.png --csv b.csv")[2]


def test_two_outputs_that_differ_in_case_alone_are_one_file_on_windows(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(ValueError, match="must be different files"):
        files.check_destinations([], png=tmp_path / "Out.png", csv=tmp_path / "out.PNG")
