"""The arguments of one step: how edge cases are drawn, stepped and shrunk."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .._runs.source import source_of
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from .._smoothers.step import Step
from .._smoothers.steps import smooth_damp, smooth_damp_angle


class State(NamedTuple):
    """The arguments of one step."""

    current: float
    target: float
    velocity: float
    smooth_time: float
    max_speed: float
    dt: float
    previous_target: float


class Ranges(NamedTuple):
    """Where states are drawn from. Each pair is the lowest and the highest value."""

    smooth_time: tuple[float, float] = (0.02, 2.0)
    max_speed: tuple[float, float] = (0.5, 100.0)  # when there is a limit at all
    fps: tuple[float, float] = (20.0, 240.0)
    scale: float = 10.0  # of positions
    period: float | None = None


# ---- Drawing ----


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


# ---- Stepping ----


def step(
    smoother: AnySmoother,
    states: State | Sequence[State] | np.ndarray[Any, Any],
    precision: str,
    period: float | None = None,
) -> Step:
    """One step from a state, or from each of many. A smoother with no limit is not given one."""
    x, g, v, T, S, dt, p = np.asarray(states, float).T
    options: dict[str, Any] = {"smoother": smoother, "precision": precision, "previous_target": p}
    S = S if resolve(smoother).limited else math.inf
    if period is None:
        return smooth_damp(x, g, v, T, S, dt=dt, **options)
    return smooth_damp_angle(x, g, v, T, S, dt=dt, period=period, **options)


def call_for(
    smoother: AnySmoother, state: State, precision: str, period: float | None = None
) -> str:
    """That step, as a call to paste."""
    shown: dict[str, Any] = state._asdict() | {"smoother": smoother}
    if math.isinf(state.max_speed) or not resolve(smoother).limited:
        del shown["max_speed"]
    if not resolve(smoother).uses_previous:
        del shown["previous_target"]
    shown |= {"period": period} if period else {}
    shown |= {"precision": precision} if precision != "float32" else {}
    arguments = (
        f"{name}={source_of(name, value)}".removesuffix(".0") for name, value in shown.items()
    )
    return f"sd.smooth_damp{'_angle' if period else ''}({', '.join(arguments)})"


# ---- Shrinking ----


def complexity_of_number(value: float) -> tuple[int, float, bool]:
    """Fewer digits first, then nearer to 1, then positive."""
    if value == 0 or math.isinf(value):
        return 0, 0, math.copysign(1, value) < 0
    digits = next(n for n in range(1, 18) if float(f"{value:.{n}g}") == value)
    return digits, abs(math.log10(abs(value))), value < 0


def complexity(state: State) -> list[float]:
    return [sum(parts) for parts in zip(*map(complexity_of_number, state), strict=True)]


def rounder_numbers(value: float) -> Iterator[float]:
    yield from (0.0, 1.0, -1.0, 0.1, -0.1, 0.02, 10.0, -10.0, abs(value))
    if value and math.isfinite(value):
        yield math.copysign(10.0 ** round(math.log10(abs(value))), value)
        yield from (float(f"{value:.{digits}g}") for digits in range(1, 10))


def _neighbours(state: State) -> Iterator[State]:
    yield state._replace(max_speed=math.inf)
    yield state._replace(previous_target=state.target)
    yield state._replace(target=state.current, previous_target=state.current)
    places = ("current", "target", "previous_target")
    yield state._replace(**{name: getattr(state, name) - state.current for name in places})
    for name, value in state._asdict().items():
        # Positions that are equal may have to stay so.
        equal = [other for other in places if name in places and getattr(state, other) == value]
        for names, rounder in itertools.product(([*equal, name], [name]), rounder_numbers(value)):
            if name == "dt" and rounder > max(value, 0.1):  # rounder, but no longer a frame
                continue
            if name in (*places, "velocity") or rounder > 0 or value <= 0:
                yield state._replace(**dict.fromkeys(names, rounder))


def simplest(state: State, is_bad: Callable[[State], bool]) -> State:
    """Rounds the numbers of a bad state for as long as it stays bad.

    A smooth time, maximum speed or dt that is above 0 stays so: that would be another question.
    """
    while True:
        limit = complexity(state)
        candidates = sorted(dict.fromkeys(_neighbours(state)), key=complexity)
        simpler = itertools.takewhile(lambda other: complexity(other) < limit, candidates)  # noqa: B023
        better = next(filter(is_bad, simpler), None)
        if better is None:
            return state
        state = better
