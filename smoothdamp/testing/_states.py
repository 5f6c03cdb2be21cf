"""The arguments of one step, and how edge cases of them are drawn."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ._geometry import Geometry


class State(NamedTuple):
    """The arguments of one step."""

    current: Any
    target: Any
    velocity: Any
    smooth_time: Any
    max_speed: Any
    dt: Any
    previous_target: Any


class Ranges(NamedTuple):
    """Where states are drawn from. Each pair is the lowest and the highest value."""

    smooth_time: tuple[float, float] = (0.02, 2.0)
    max_speed: tuple[float, float] = (0.5, 100.0)  # when there is a limit at all
    fps: tuple[float, float] = (20.0, 240.0)
    scale: float = 10.0  # of positions
    period: float | None = None


def draw_between(random: Random, low: float, high: float) -> float:
    """Spread evenly over the orders of magnitude, and mostly with few digits."""
    if low == high:
        return low
    value = low * (high / low) ** (random.randrange(1001) / 1000)
    return min(max(float(f"{value:.{random.choice((1, 2, 7))}g}"), low), high)


def _signed(random: Random, size: float, orders: int = 2) -> float:
    return random.choice((1, -1)) * draw_between(random, size / 10**orders, size)


def draw_state(random: Random, ranges: Ranges) -> State:
    """A state that is often one which uniform numbers never hit: on the target, landing on it,
    passed by it, at the limit, at rest, or paused."""
    smooth_time = draw_between(random, *ranges.smooth_time)
    max_speed = random.choice((math.inf, draw_between(random, *ranges.max_speed)))
    dt = draw_between(random, 1 / ranges.fps[1], 1 / ranges.fps[0])
    scale = ranges.period or ranges.scale
    current = random.choice((0.0, _signed(random, scale)))
    velocity = _signed(random, scale / smooth_time, 3)
    target = _signed(random, scale)

    aim = random.choice(("anywhere", "anywhere", "on", "near", "landing", "landing", "limit"))
    if aim == "on":
        target = current
    elif aim == "near":  # within a frame's travel
        target = current + velocity * dt * random.randrange(-4, 13) / 8
    elif aim == "landing":  # far from 0 and slow, so that rounding often puts a step on the target
        current = _signed(random, scale, 1)
        target = current + _signed(random, abs(current) * 2e-6, 1)
        velocity = (target - current) / dt * (1 + 2 * dt / smooth_time * random.randrange(9) / 8)
    elif aim == "limit":
        reach = scale / 2 if ranges.period or math.isinf(max_speed) else max_speed * smooth_time
        target = current + random.choice((1, -1)) * reach * random.choice((1, 2, 100))

    passed_from = current - (target - current) * random.choice((1, 0.5, 3))
    previous = random.choice((target, current, passed_from, target + _signed(random, scale, 3)))
    velocity = random.choice((velocity, velocity, velocity, 0.0))
    dt = random.choice((dt,) * 9 + (0.0,))
    return State(current, target, velocity, smooth_time, max_speed, dt, previous)


def in_space(random: Random, states: Sequence[State], geometry: Geometry) -> State:
    """States of single numbers, as one `State` of columns in any space.

    In half of them, everything lies on one line. The others bend.
    """
    columns = State(*np.array(states, float).T)
    x, g, v, _, _, _, p = columns
    if not geometry.space.shape:
        x, g, p = map(geometry.wrapped, (x, g, p))
        return columns._replace(current=x, target=g, previous_target=p)
    ahead, *others = (geometry.draw_headings(random, len(x)) for _ in range(4))
    straight = geometry.per_component(np.arange(len(x)) % 2 == 0)
    out, moving, back = (np.where(straight, ahead, other) for other in others)
    current = geometry.moved(geometry.origin, out, x)
    return columns._replace(
        current=current,
        target=geometry.moved(current, ahead, g - x),
        velocity=geometry.along(moving, v),
        previous_target=geometry.moved(current, back, p - x),
    )
