"""Checks that a port computes what a given built-in smoother does."""

import numpy as np

from .._base import checks
from .._base.precisions import find_precision
from .._smoothers.built_in import Spring, find_smoother
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from ._agreement import (
    Flags,
    Reference,
    answers,
    corpus,
    describe_difference,
    simplest_of,
    steppable,
)
from ._geometry import read_geometry
from ._short_runs import ShortRuns


def assert_matches(
    function: AnySmoother,
    smoother: str | Spring,
    *,
    precision: str = "float32",
    ulps: float = 0,
    period: float | None = None,
    components: int | None = None,
    rotation: bool = False,
) -> None:
    """Assert that a function computes what a built-in smoother does, on 12,000 single steps.

    The steps are the same every time, and are aimed at guards, limits, pauses and hitches.

    Parameters
    ----------
    function
        Your port, in Python, C# or compiled. It must keep no state of its own.
    smoother
        The name of the built-in smoother, or a `Spring`.
    precision
        The arithmetic in which the two are compared.
    ulps
        0 asks for the same numbers. Above 0, a result may be off by so many units in the last
        place of the largest term in it, and steps in which rounding decides the guard are left out.
    period
        To compare them behind the short way round an angle.
    components, rotation
        To compare them on vectors of so many components, or on quaternions.

    Raises
    ------
    AssertionError
        With the simplest step that was found to differ.
    """
    __tracebackhide__ = True
    port, precision = steppable(function), find_precision(precision).name
    ulps = checks.number("ulps", ulps, checks.NOT_NEGATIVE)
    geometry = read_geometry(period, components, rotation)
    original = resolve(smoother) if isinstance(smoother, Spring) else find_smoother(smoother)
    original.check_space(geometry.space)
    reference = Reference(original, precision, geometry, ulps, precision)

    def differs(steps: ShortRuns) -> Flags:
        wrong = reference.differs(steps, answers(port, steps, precision, geometry).step)
        if not ulps:
            return wrong
        agree = reference.stops(steps) == reference._replace(precision="float64").stops(steps)
        return np.asarray(wrong & ~reference.depends_on_rounding(steps) & agree)

    steps = corpus(geometry, odd_smooth_times=[0, 0.00005])
    if (wrong := differs(steps)).any():
        how = f"by over {ulps:g} ulps " if ulps else ""
        simplest = simplest_of(steps.take(wrong), geometry, differs)
        raise AssertionError(
            f"{port.name} differs from {reference.name} in {precision} {how}"
            f"on {wrong.sum():,} of {steps.run_count:,} steps. The simplest:\n"
            + describe_difference(port, reference, simplest)
        )
