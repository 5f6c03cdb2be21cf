"""Checks a signal from a log, and its times."""

import numpy as np
from numpy.typing import ArrayLike

from .._base import checks
from .._base.structs import Doubles

_MOST_COMPONENTS = 16
_RANGE = checks.Bounds(
    "a finite number in float32's range", -checks.FLOAT32_MAX, checks.FLOAT32_MAX
)


def checked_signal(
    time: ArrayLike, values: ArrayLike, name: str = "values"
) -> tuple[Doubles, Doubles]:
    """Copies of the time, and of the values with a row for each component."""
    times = checks.series("time", time, _RANGE)
    shape = checks.real_array(name, values).shape
    if len(shape) not in (1, 2) or shape[0] != len(times):
        raise ValueError(
            f"{name} must have a number or a vector for each of the {len(times)} times, "
            f"as shape ({len(times)},) or ({len(times)}, 3), not {shape}"
        )
    if len(shape) == 1:
        rows = checks.series(name, values, _RANGE)[None]
    elif 1 <= shape[1] <= _MOST_COMPONENTS:
        columns = enumerate(np.asanyarray(values).T)
        rows = np.array([checks.series(f"{name}[:, {i}]", row, _RANGE) for i, row in columns])
    else:
        raise ValueError(f"{name} must have 1 to {_MOST_COMPONENTS} components, not {shape[1]}")
    if (backward := times[1:] < times[:-1]).any():
        at = int(backward.argmax()) + 1
        raise ValueError(
            f"time runs backward at time[{at}], from {times[at - 1]:g} to {times[at]:g}: "
            "if the game was restarted, pass each run by itself"
        )
    return times, rows


def checked_pair(time: ArrayLike, **signals: ArrayLike) -> tuple[Doubles, Doubles, Doubles]:
    """Likewise for two signals, by their names."""
    (times, first), (_, second) = (checked_signal(time, v, name) for name, v in signals.items())
    if len(first) != len(second):
        raise ValueError(
            f"{' and '.join(signals)} must have as many components, "
            f"not {len(first)} and {len(second)}"
        )
    return times, first, second
