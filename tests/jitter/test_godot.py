"""Fresh logs from a real engine. Runs if SMOOTHDAMP_GODOT_TEST=1, with Debian's godot3-server."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.jitter import engine_logs

pytestmark = pytest.mark.skipif(
    os.environ.get("SMOOTHDAMP_GODOT_TEST") != "1",
    reason="set SMOOTHDAMP_GODOT_TEST=1; needs godot3-server",
)

HEALTHY = "smooth noisy_clock"
RIGHT = {
    "healthy": HEALTHY,
    "circling": HEALTHY,
    "interpolated": HEALTHY,
    "per_frame": "constant_dt",
    "lerped": "constant_dt",
    "clamped": "clamped_dt",
    "late": "late_dt",
    "averaged": "averaged_dt",
    "stepped": "fixed_step",
    "thrown": "fixed_step",
    "stalling": "stalls",
    "pixels": "snapped",
}


def record(folder, *, seed, jitter_fix, physics_rate, work_ms):
    """The hitch stays under the 8 physics steps beyond which Godot drops time."""
    project = shutil.copytree(Path(__file__).with_name("godot"), folder / "project")
    options = {
        "SEED": seed,
        "JITTER_FIX": jitter_fix,
        "PHYSICS_RATE": physics_rate,
        "WORK_MS": work_ms,
        "HITCH_MS": 80,
        "HOME": folder,
    }
    environment = os.environ | {name: str(value) for name, value in options.items()}
    command = ["godot3-server", "--path", project]
    with (folder / "godot.log").open("wb") as log:
        subprocess.run(command, env=environment, stdout=log, check=True, timeout=120)
    return folder / "godot.log"


@pytest.mark.parametrize("jitter_fix", [0, 0.5])
@pytest.mark.parametrize(("physics_rate", "work_ms"), [(60, 7), (50, 14), (30, 10)])
def test_each_fault_is_named_in_a_fresh_log(jitter_fix, physics_rate, work_ms, tmp_path):
    log = record(
        tmp_path, seed=1, jitter_fix=jitter_fix, physics_rate=physics_rate, work_ms=work_ms
    )
    assert engine_logs.mistakes(log, RIGHT) == {}
