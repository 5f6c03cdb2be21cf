"""The figures that sum up a camera behind a rigid body. docs/fixed-step.md defines them."""

import math
from typing import Any

import numpy as np

from ... import _core
from ..._base.structs import Doubles
from ..._runs.metrics import Metric
from .vectorised import Run

_DECIMALS = 12  # of a second; past them a map would show only rounding

METRICS = {
    "jitter": Metric("jitter", "s"),
    "latency": Metric("latency", "s"),
    "peak_error": Metric("peak error", "units"),
    "screen_jitter": Metric("jitter on screen", "units"),
    "camera_jitter": Metric("jitter of the camera", "units"),
    "no_step": Metric("frames with no step", "count", np.int64),
    "several_steps": Metric("frames with several steps", "count", np.int64),
    "lost_time": Metric("time lost to caps", "s"),
}


@np.errstate(all="ignore")
def metrics_of(run: Run) -> dict[str, Any]:
    # Until the first step there is nothing to interpolate, which says nothing about the loop.
    started = slice(int((run.steps > 0).argmax()), None)
    lag, weights = run.lag[started], run.measured_dt[started]
    latency = float(lag @ weights / weights.sum())

    running = run.measured_dt > 0
    dt, camera = run.measured_dt[running], run.camera[running]
    return {
        "jitter": round(math.sqrt((lag - latency) ** 2 @ weights / weights.sum()), _DECIMALS),
        "latency": round(latency, _DECIMALS) + 0,
        "peak_error": float(np.abs(run.body - run.truth).max()),
        "screen_jitter": _zigzag(run.body[running] - camera, dt),
        "camera_jitter": _zigzag(camera, dt),
        "no_step": int(np.count_nonzero(run.steps[running] == 0)),
        "several_steps": int(np.count_nonzero(run.steps > 1)),
        "lost_time": float(run.lost.sum()),
    }


def _zigzag(values: Doubles, dt: Doubles) -> float:
    """What `sd.sweep` calls jitter."""
    moves = np.diff(values)
    kinks = _core.kink(moves[:-1], moves[1:], dt[1:-1], dt[2:])
    return math.sqrt(_core.zigzag(kinks[:-1], kinks[1:]) ** 2 @ dt[3:] / dt.sum())
