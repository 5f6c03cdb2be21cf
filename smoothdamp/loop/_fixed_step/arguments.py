"""Checks the arguments of `loop.simulate` and `loop.sweep`, and labels a sweep with them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._base import checks
from ..._grid.coordinates import Coordinate, coordinates
from ..._runs.jobs import plan
from ..._runs.settings import Setting, is_list, read_settings
from ...inputs import Samples
from .._clock import check_step_count, checked_clock
from .._motion import checked_motion

INTERPOLATIONS = ("none", "interpolate", "extrapolate", "ahead")
CAMERA_LOOPS = ("frame", "fixed")

# In the order of a sweep's dimensions.
NAMES = (
    *("interpolation", "fixed_dt", "dt", "duration", "motion", "clock"),
    *("camera_loop", "smoother", "smooth_time", "max_speed", "precision", "seed"),
)
_OWN: dict[str, Callable[[Any], Any]] = {
    "interpolation": lambda name: checks.choice("interpolation", name, INTERPOLATIONS),
    "fixed_dt": lambda step: checks.number("fixed_dt", step, checks.SECONDS),
    "motion": checked_motion,
    "clock": checked_clock,
    "camera_loop": lambda name: checks.choice("camera_loop", name, CAMERA_LOOPS),
}
# The other arguments are those of `sd.sweep`, whose checks and labels need a whole scenario.
_FILLER = dict.fromkeys(("input", "targeting", "speed", "period")) | dict.fromkeys(
    ("target", "position", "velocity"), 0.0
)


class Grid(NamedTuple):
    entries: dict[str, list[Any]]  # of each argument, in the order of NAMES
    swept: tuple[str, ...]
    labels: dict[str, Coordinate]


def read_grid(arguments: dict[str, Any]) -> Grid:
    shared = read_settings(arguments | _FILLER)
    for duration in shared["duration"].entries:
        checks.number("duration", duration, checks.SECONDS)
    jobs = plan(shared)
    settings = shared | {name: _read(arguments[name], check) for name, check in _OWN.items()}
    entries = {name: [checks.unboxed(e) for e in settings[name].entries] for name in NAMES}
    _check_length(entries)

    # A Clock's max_substeps may be None, which no coordinate can hold.
    labels = {
        name: label
        for name, label in coordinates(settings, jobs).items()
        if name not in _FILLER and label[1].dtype != object
    }
    along, steps, _ = labels["fixed_dt"]
    labels["fixed_dt"] = along, steps, {"units": "s"}
    labels["physics_rate"] = along, np.round(1 / steps, 9), {"units": "Hz"}
    return Grid(entries, tuple(name for name in NAMES if settings[name].swept), labels)


def _read(value: Any, check: Callable[[Any], Any]) -> Setting:
    swept = is_list(value)
    entries = [check(checks.unboxed(entry)) for entry in (value if swept else [value])]
    return Setting(swept, np.array(entries) if all(map(checks.is_number, entries)) else entries, [])


def _check_length(entries: dict[str, list[Any]]) -> None:
    seconds = max(entries["duration"]) * max(clock.time_scale for clock in entries["clock"])
    check_step_count(seconds, min(entries["fixed_dt"]))
    for path in entries["motion"]:
        if isinstance(path, Samples) and seconds > path.duration + 4 * np.spacing(
            abs(path.time).max()
        ):
            raise ValueError(
                f"duration must not be longer than the motion's samples, which span "
                f"{path.duration:g} s, but it is {seconds:g} s of game time"
            )
