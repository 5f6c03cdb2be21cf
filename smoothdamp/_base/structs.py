"""The forms in which the core takes runs. They mirror the structs of csrc/core/smoothdamp.h."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core

Doubles = NDArray[np.float64]

SCHEDULE = np.dtype(
    [
        ("timing", np.float64, _core.TIMING_NUMBERS),
        ("signal", np.float64, _core.SIGNAL_NUMBERS),
        ("duration", np.float64),
        ("seed", np.uint64),
        ("offset", np.int64),
    ],
    align=True,
)

FOLLOWER = np.dtype(
    [
        ("position", np.float64),
        ("velocity", np.float64),
        ("target", np.float64),
        ("smooth_time", np.float64),
        ("max_speed", np.float64),
        ("speed", np.float64),
        ("period", np.float64),
        ("offset", np.int64),
    ],
    align=True,
)

NO_SERIES: Doubles = np.empty(0)


class Scenario(NamedTuple):
    """What all the runs of one call to the core have in common."""

    smoother: int = 0
    precision: int = _core.FLOAT64
    targeting: int = _core.GIVEN
    angle: bool = False
    timing: int = _core.STEADY
    signal: int = _core.CONSTANT
    recorded_dt: Doubles = NO_SERIES
    sample_times: Doubles = NO_SERIES
    sample_values: Doubles = NO_SERIES
    function: Callable[[Doubles], Doubles] | None = None
    custom_smoother: Callable[..., tuple[float, float]] | int | None = None
