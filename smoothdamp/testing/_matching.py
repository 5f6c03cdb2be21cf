"""Checks that a port computes what a given built-in smoother does."""

from collections.abc import Callable

import numpy as np

from .._base import checks
from .._base.precisions import find_precision
from .._base.values import name_of
from .._smoothers.built_in import find_smoother
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from ._agreement import Flags, Reference, States, answers, corpus, describe_difference
from ._states import State, complexity, simplest

_SHRUNK = 8  # of the states that differ: one alone may be stuck with long numbers


def assert_matches(
    function: AnySmoother,
    smoother: str,
    *,
    precision: str = "float32",
    ulps: float = 0,
    period: float | None = None,
) -> None:
    """Assert that a function computes what a built-in smoother does, on 12,000 single steps.

    The steps are the same every time, and are aimed at guards, limits, pauses and hitches.

    Parameters
    ----------
    function
        Your port, in Python or compiled.
    smoother
        The name of the built-in smoother.
    precision
        The arithmetic in which the two are compared.
    ulps
        0 asks for the same numbers. Above 0, a result may be off by so many units in the last
        place of the largest term in it, and steps in which rounding decides the guard are left out.
    period
        To compare them behind the short way round an angle.

    Raises
    ------
    AssertionError
        With the simplest step that was found to differ.
    """
    __tracebackhide__ = True
    function, precision = resolve(function).source, find_precision(precision).name
    ulps = checks.number("ulps", ulps, checks.NOT_NEGATIVE)
    period = None if period is None else checks.number("period", period, checks.POSITIVE)
    reference = Reference(find_smoother(smoother).name, precision, period, ulps, precision)

    def differs(states: States | State) -> Flags:
        wrong = reference.differs(states, answers(function, states, precision, period).step)
        if not ulps:
            return wrong
        stops = [
            r.step(states).velocity == 0
            for r in (reference, reference._replace(precision="float64"))
        ]
        return np.asarray(wrong & ~reference.depends_on_rounding(states) & (stops[0] == stops[1]))

    states = corpus(period, odd_smooth_times=[0, 0.00005])
    if (wrong := differs(states)).any():
        how = f"by over {ulps:g} ulps " if ulps else ""
        raise AssertionError(
            f"{name_of(function)} differs from {reference.name} in {precision} {how}"
            f"on {wrong.sum():,} of {len(states):,} steps. The simplest:\n"
            + describe_difference(function, reference, simplest_of(states[wrong], differs))
        )


def simplest_of(states: States, differs: Callable[[State], Flags]) -> State:
    """Prefers an everyday step, as a fault that shows there is not one of pauses or of T = 0."""
    everyday = states[(states[:, 3:6] > 0.001).all(axis=1)]
    candidates = [State(*row) for row in (everyday if len(everyday) else states)[:500].tolist()]
    starts = sorted(candidates, key=complexity)[:_SHRUNK]
    return min(
        (simplest(start, lambda state: bool(differs(state))) for start in starts), key=complexity
    )
