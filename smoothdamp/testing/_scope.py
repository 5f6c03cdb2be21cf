"""What a check is narrowed to: its arguments, checked, with the defaults filled in."""

import math
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .._base import checks
from .._base.precisions import find_precision
from .._grid.arguments import is_list
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from ._states import Ranges, State, draw_between, draw_state

Span = float | tuple[float, float]
Pair = tuple[float, float]

# Wide enough for any game, and narrow enough that no product of them leaves float32's range.
_SIZE = checks.Bounds("a number from 1e-6 to 1e9", 1e-6, 1e9)
_NO_LIMIT = (math.inf, math.inf)


class Scope(NamedTuple):
    smoother: AnySmoother
    precision: str
    ranges: Ranges
    max_speed: Pair | None  # None: with a limit from `ranges`, and without one
    speed: Pair
    tolerance: float | None
    seed: int

    @property
    def limited(self) -> bool:
        return self.max_speed != _NO_LIMIT

    @property
    def epsilon(self) -> float:
        return float(np.finfo(find_precision(self.precision).dtype).eps)

    def rounding(self, *positions: Any) -> Any:
        """What rounding may add to one step among these positions."""
        size = np.abs(np.broadcast_arrays(*positions, self.ranges.period or 0)).max(axis=0)
        return 8 * self.epsilon * size.astype(float)

    def allowed(self, default: Any) -> Any:
        return default if self.tolerance is None else self.tolerance

    def covers(self, smooth_time: float, max_speed: float, fps: float, position: float) -> bool:
        limit = within(max_speed, self.max_speed or self.ranges.max_speed)
        return (
            within(smooth_time, self.ranges.smooth_time)
            and (limit or (self.max_speed is None and math.isinf(max_speed)))
            and within(fps, self.ranges.fps)
            and abs(position) <= self.ranges.scale
        )

    def draw_limit(self, random: Random) -> float:
        if self.max_speed is None:
            return random.choice((math.inf, pick(random, self.ranges.max_speed)))
        return pick(random, self.max_speed)

    def draw_state(self, random: Random) -> State:
        state = draw_state(random, self.ranges)
        if self.max_speed is None or within(state.max_speed, self.max_speed):
            return state
        return state._replace(max_speed=self.draw_limit(random))


def within(value: float, span: Pair) -> bool:
    return span[0] * (1 - 1e-12) <= value <= span[1] * (1 + 1e-12)


def pick(random: Random, span: Pair) -> float:
    """Faults gather at the ends of a range, so those come up often."""
    return random.choice((*span, *[draw_between(random, *span)] * 4))


def _pair(name: str, value: Any, default: Pair) -> Pair:
    if value is None:
        return default
    ends = value if is_list(value) else (value, value)
    if len(ends) != 2:
        raise ValueError(f"{name} must be a number or (low, high), not {checks.show(value)}")
    low, high = (checks.number(name, end, _SIZE) for end in ends)
    if low > high:
        raise ValueError(f"{name} must be (low, high) in that order, not {checks.show(value)}")
    return low, high


def read_scope(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> Scope:
    """Its parameters are those of every check, and `assert_symmetric` describes them."""
    smoother = resolve(smoother).source
    usual = Ranges()
    if period is not None:
        period = checks.number("period", period, _SIZE)
    scale = (period or usual.scale) if scale is None else checks.number("scale", scale, _SIZE)
    if tolerance is not None:
        tolerance = checks.number("tolerance", tolerance, checks.NOT_NEGATIVE)

    limits = (scale / 20, scale * 10)
    given: Pair | None = None if resolve(smoother).limited else _NO_LIMIT
    if checks.is_number(max_speed) and max_speed == math.inf:
        given = _NO_LIMIT
    elif max_speed is not None:
        given = limits = _pair("max_speed", max_speed, limits)
        resolve(smoother).check_limit(limits)

    smooth_times = _pair("smooth_time", smooth_time, usual.smooth_time)
    return Scope(
        smoother,
        find_precision(precision).name,
        Ranges(smooth_times, limits, _pair("fps", fps, usual.fps), scale, period),
        given,
        _pair("speed", speed, (scale / 20, scale * 2)),
        tolerance,
        checks.integer("seed", seed, 0),
    )
