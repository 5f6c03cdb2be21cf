"""The calls that made the stored files. The tests make them again, and compare."""

import contextlib
import io
import json
from pathlib import Path

import smoothdamp as sd
from smoothdamp._cli import main
from smoothdamp.inputs import Jump, KeyCycle, Samples, Sine
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync

from .corpus import METRICS

DATA = Path(__file__).parent / "data"

CSV_COMMANDS = (
    "sweep unity gems --fps 30 60 --smooth-time 0.2 0.5",
    "sweep unity --fps 30 60 --timing unsteady --seeds 2 --target Sine(0.5) --metric max_gap",
    "trace unity --fps 30",
    "loop none interpolate --fps 60 144",
    "loop none --fps 60",
)


def read_json(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def capture():
    with contextlib.chdir(DATA):
        return sd.read_frame_times("capture.csv", process="Game.exe")


def values():
    return [
        KeyCycle(0.5, 0.25, 0.75, change_velocity=4, snap=True),
        Jump(0.5),
        Sine(2),
        Samples([0, 0.5, 2], [1, -1, 3]),
        Unsteady(0.01, 0.03),
        Hitch(0.02, every=0.5, length=0.2),
        VSync(144, miss=0.1),
        Recorded([0.01, 0, 0.03]),
        sd.loop.Clock(late=True, max_dt=0.1, average=2, time_scale=0.5, max_substeps=3),
    ]


def traces():
    return {
        "keys": sd.simulate(dt=1 / 24),
        "angle": sd.simulate(
            "exact",
            target=Samples([0, 0.2, 0.5], [170, 200, 190]),
            dt=capture(),
            smooth_time=0.1,
            max_speed=90,
            period=360,
            precision="float64",
        ),
    }


def step():
    return sd.smooth_damp([0.0, 2.0], 1.0, 0.0, 0.3, dt=1 / 60)


def sweeps():
    return {
        "steady": sd.sweep(["unity", "gems"], dt=[1 / 24, 1 / 60], smooth_time=[0.5, 1]),
        "keys": sd.sweep(
            input=[KeyCycle(neutral=0.5), KeyCycle(neutral=1)],
            targeting=["relative", "absolute"],
            dt=Hitch(0.02, every=1),
            max_speed=1.5,
        ),
        "targets": sd.sweep(
            "exact",
            target=[0.5, Jump(0.25), Sine(1), Samples([0, 1], [0, 3])],
            dt=[0.02, Unsteady(0.01, 0.03), VSync(), Recorded([0.01, 0.03])],
            period=2,
            precision="mono",
            seed=5,
            metrics=METRICS,
        ),
    }


def loop_sweep():
    return sd.loop.sweep(
        dt=[1 / 60, Unsteady(0.005, 0.05), Hitch(1 / 144, every=0.5, length=0.4)],
        duration=2,
        fixed_dt=[0.02, 1 / 30],
        interpolation=["none", "interpolate", "extrapolate"],
        clock=[sd.loop.Clock(), sd.loop.Clock(late=True, max_dt=0.1)],
        camera_loop=["frame", "fixed"],
    )


def loop_simulation():
    return sd.loop.simulate(dt=1 / 30, duration=1)


def diagnosis():
    run = loop_simulation()
    return sd.jitter.diagnose(run.time, run.body)


def csv_columns(command):
    """Runs a command, which writes to the current folder."""
    with contextlib.redirect_stdout(io.StringIO()):
        assert main([*command.split(), "--csv", "out.csv"]) == 0
    return Path("out.csv").read_text(encoding="utf-8-sig").splitlines()[0].split(",")


def jitter_json():
    """Runs `jitter --json` on a log that it writes to the current folder."""
    sd.loop.simulate().to_dataframe()[["time", "truth", "body"]].to_csv("log.csv", index=False)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(["jitter", "log.csv", "--pair", "truth", "body", "--json"])
    return json.loads(printed.getvalue())


def key_paths(record, prefix=""):
    """Every key of nested dicts, as `outer.inner`."""
    paths = []
    for key, value in record.items():
        paths.append(prefix + key)
        if isinstance(value, dict):
            paths += key_paths(value, f"{prefix}{key}.")
    return paths
