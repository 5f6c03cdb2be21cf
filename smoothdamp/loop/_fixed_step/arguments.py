"""Checks the arguments of `loop.simulate` and `loop.sweep`."""

from typing import Any

import numpy as np

from ..._base import checks
from ..._grid.arguments import Check, Setting, check_memory, read_settings
from ..._runs import parameters
from .._clock import INTERPOLATIONS, check_step_count, checked_clock
from .._motion import checked_motion

CAMERA_LOOPS = ("frame", "fixed")

PARAMETERS: dict[str, Check] = parameters.COMMON | {
    "interpolation": parameters.one_of(INTERPOLATIONS),
    "fixed_dt": parameters.number_in(checks.SECONDS),
    "motion": lambda _, entry: checked_motion(entry),
    "clock": lambda _, entry: checked_clock(entry),
    "camera_loop": parameters.one_of(CAMERA_LOOPS),
}
# The order of a sweep's dimensions.
DIMENSIONS = (
    *("interpolation", "fixed_dt", "dt", "duration", "motion", "clock"),
    *("camera_loop", "smoother", "smooth_time", "max_speed", "precision", "seed"),
)
_BYTES_PER_FRAME, _BYTES_PER_STEP = 150, 50


def read_loop_settings(arguments: dict[str, Any], bytes_per_run: int = 0) -> dict[str, Setting]:
    settings = read_settings(arguments, PARAMETERS, bytes_per_run)
    for name in ("fixed_dt", "motion"):  # whole numbers would make the body's path whole
        if isinstance(numbers := settings[name].entries, np.ndarray):
            settings[name] = settings[name]._replace(entries=numbers.astype(np.float64))
    parameters.check_follower(settings)

    dts, durations = settings["dt"].entries, settings["duration"].entries
    longest, fixed_dt = float(max(durations)), float(min(settings["fixed_dt"].entries))
    frames = longest / parameters.check_frames(dts, durations, np.float64).min()
    seconds = longest * max(clock.time_scale for clock in settings["clock"].entries)
    check_step_count(seconds, fixed_dt)
    for motion in settings["motion"].entries:
        parameters.check_span(motion, seconds)
    check_memory(
        f"a run of {frames:,.0f} frames and {seconds / fixed_dt:,.0f} fixed steps",
        frames * _BYTES_PER_FRAME + seconds / fixed_dt * _BYTES_PER_STEP,
    )
    return settings
