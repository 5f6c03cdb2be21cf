"""Whether results agree with a built-in smoother's: to the bit, or up to rounding."""

import functools
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.precisions import PRECISIONS
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from .._smoothers.step import Step
from ._states import Ranges, State, call_for, draw_state, step

States = NDArray[np.float64]  # a State to a row
Flags = NDArray[np.bool_]


@functools.cache
def _drawn(period: float | None) -> States:
    random = Random(0)
    return np.array([draw_state(random, Ranges(period=period)) for _ in range(12_000)])


def corpus(period: float | None, odd_smooth_times: Sequence[float]) -> States:
    """The same states every time. Some are far from 0, some hitch, and some have no speed."""
    states = _drawn(period).copy()
    _, _, _, smooth_time, max_speed, dt, _ = states.T
    smooth_time[::50] = np.resize(odd_smooth_times, len(smooth_time[::50]))
    max_speed[1::200] = 0
    dt[2::25] *= 20
    states[3::25, [0, 1, 6]] *= 1000
    return states


class Reference(NamedTuple):
    """A built-in smoother to compare with, and how near is near enough."""

    name: str
    precision: str
    period: float | None
    ulps: float = 0
    given_in: str = "float32"  # the precision of the arguments, and of the results to be judged

    def step(self, states: States | State) -> Step:
        rounded = np.asarray(states).astype(PRECISIONS[self.given_in].dtype)
        return step(self.name, rounded, self.precision, self.period)

    @np.errstate(all="ignore")
    def differs(self, states: States | State, results: Step) -> Flags:
        expected = self.step(states)
        allowed = self._allowance(np.asarray(states), expected) if self.ulps else (0, 0)
        close = [
            (found == wanted)
            | (abs(found - wanted) <= margin)
            | (np.isnan(found) & np.isnan(wanted))
            for found, wanted, margin in zip(results, expected, allowed, strict=True)
            if found is not None
        ]
        return np.asarray(~np.all(close, axis=0))

    def _allowance(self, states: States, expected: Step) -> tuple[Any, Any]:
        """Ulps of the largest term in each result, since a sum near 0 has no digits of its own."""
        x, g, v, T, _, dt, p = states.T
        moving = abs(p - x) * (self.name == "exact")
        position = np.max(np.abs([x, g, moving, v * np.minimum(dt, T), expected.position]), axis=0)
        position = position if self.period is None else np.maximum(position, self.period)
        if not resolve(self.name).has_momentum:
            pull = position / dt
        else:
            gap = np.maximum(abs(g - x), moving) if self.period is None else position
            pull = gap * np.minimum(4 * dt / T**2, 1 / dt)
        velocity = np.max(np.abs([v, np.nan_to_num(pull, posinf=0), expected.velocity]), axis=0)
        floats = np.finfo(PRECISIONS[self.given_in].dtype)
        unit = self.ulps * float(floats.eps)  # below the smallest normal number, an ulp is constant
        return unit * np.maximum(position, floats.tiny), unit * np.maximum(velocity, floats.tiny)

    def depends_on_rounding(self, states: States | State) -> Flags:
        """Where the slightest nudge decides whether the guard fires."""
        stopped = self.step(states).velocity == 0
        nudged = (np.asarray(states) * [1, 1, 1 + nudge, 1, 1, 1, 1] for nudge in (-1e-4, 1e-4))
        return np.asarray(np.any([(self.step(s).velocity == 0) != stopped for s in nudged], axis=0))


class Answers(NamedTuple):
    """A function's results. Where it raised they are inf, which no state of the corpus leads to."""

    step: Step
    error: Exception | None


def answers(
    function: AnySmoother, states: States | State, precision: str, period: float | None
) -> Answers:
    try:
        return Answers(step(function, states, precision, period), None)
    except ArithmeticError as error:
        if np.ndim(states) == 1:
            return Answers(Step(np.float64(np.inf), np.float64(np.inf)), error)
        each = [answers(function, state, precision, period).step for state in np.asarray(states)]
        return Answers(Step(*np.transpose(each)), error)


def in_words(result: Step) -> str:
    names = (name for name, value in zip(result._fields, result, strict=True) if value is not None)
    return ", ".join(f"{name} {getattr(result, name)!s}" for name in names)


def describe_difference(function: AnySmoother, reference: Reference, state: State) -> str:
    found = answers(function, state, reference.given_in, reference.period)
    return (
        f"  expected  {in_words(reference.step(state))}\n"
        f"  got       {repr(found.error) if found.error else in_words(found.step)}\n"
        f"  from      {call_for(function, state, reference.given_in, reference.period)}"
    )
