"""Further runs, which the pictures and the page show beside the worst case."""

from typing import NamedTuple

import numpy as np

from ..._runs.sweep import sweep
from ..._runs.trace import Trace
from ...inputs import KeyCycle
from ...timing import Hitch
from .finding import Finding
from .study import SPEED
from .timings import Frames, steady_rates, usual_rate


def deviation_by_rate(finding: Finding) -> tuple[list[float], np.ndarray]:
    """Steady rates across the range, and the worst deviation of any motion at each."""
    study = finding.study
    rates = steady_rates(study.low_fps, study.top_fps)
    runs = study.measure([finding.smoother.source], dt=[1 / rate for rate in rates], seed=[0])
    return rates, runs.deviation.max(["smoother", "motion", "seed"], skipna=False).values


class LongFrame(NamedTuple):
    """One motion under one timing, played by every smoother, and the longest frame in it."""

    motion: str
    frames: Frames
    traces: list[Trace]
    frame: int


def long_frame(findings: list[Finding]) -> LongFrame:
    study = findings[0].study
    motion = "cruise" if "cruise" in study.motions else next(iter(study.motions))
    usual = 1 / usual_rate(study.low_fps, study.top_fps)
    hitches = [f for f in study.timings if isinstance(f.dt, Hitch) and f.dt.dt == usual]
    shakes = sum(np.nan_to_num(f.values("peak_shake"), posinf=1e30) for f in findings)
    frames = hitches[0] if hitches else study.timings[np.max(shakes, axis=(0, 2)).argmax()]
    traces = [study.play(finding.smoother.source, motion, frames.dt) for finding in findings]
    dts = traces[0].dt
    longest = np.flatnonzero(dts == dts.max())
    # Of equals, the middle one has the most time to settle before and after it.
    return LongFrame(motion, frames, traces, int(longest[len(longest) // 2]))


def overshoots(finding: Finding) -> dict[str, tuple[float, float]]:
    """The worst overshoot up and down under any timing, for each way to steer a target by keys."""
    study, found = finding.study, {}
    speed = study.speed or SPEED
    # A relative target's speed is a distance, which the follower covers in one smooth time.
    reach = speed if study.is_relative else speed * max(study.follower["smooth_time"], 0.01)
    for targeting, gain in {"absolute": speed, "relative": reach}.items():
        runs = sweep(
            finding.smoother.source,
            input=KeyCycle(),
            targeting=targeting,
            speed=[gain, -gain],  # either key first, or the scene would favour one direction
            dt=[frames.dt for frames in study.timings],
            metrics=["overshoot_up", "overshoot_down"],
            **study.follower | study.workers,
        )
        up, down = (float(values.fillna(np.inf).max()) for values in runs.values())
        found[targeting] = up, down
    return found
