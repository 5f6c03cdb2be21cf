"""Finds the built-in smoother that a function, or rows logged in an engine, behave as."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._base import checks
from .._base.precisions import PRECISIONS, find_precision
from .._base.values import name_of
from .._smoothers.built_in import SMOOTHERS
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from .._smoothers.step import Step
from ._agreement import (
    Answers,
    Flags,
    Reference,
    States,
    answers,
    corpus,
    describe_difference,
    in_words,
)
from ._matching import simplest_of
from ._states import State, call_for

_ROUNDING = 64  # ulps: room for another order of operations, and far below any other formula
_ROUGHLY = 0.01  # of a result: within this, two formulas count as similar


class Identity(list[str]):
    """The names of the built-in smoothers that fit, up to rounding. It prints as a verdict.

    Attributes
    ----------
    nearest
        The name of the smoother that fits best, whether or not it fits.
    difference
        If none fits, the simplest arguments on which `nearest` differs; else None.
    precisions
        The precisions in which one of them gives every result exactly.
    """

    def __init__(
        self,
        names: Iterable[str],
        nearest: str,
        verdict: str,
        difference: State | None = None,
        precisions: Iterable[str] = (),
    ) -> None:
        super().__init__(names)
        self.nearest, self.difference, self.precisions = nearest, difference, list(precisions)
        self._verdict = verdict

    def __repr__(self) -> str:
        return self._verdict


def identify(function: AnySmoother, *, precision: str = "float32") -> Identity:
    """Find the built-in smoothers that a function behaves as, up to rounding.

    It is tried on the steps of `assert_matches`, with numbers in `precision`. If it is none of
    them, the result is empty, and tells the nearest and the simplest step on which they differ.

    `lerp` and `exponential` never read the velocity, so a port of theirs may return any. Python's
    ZeroDivisionError stands for the engine's NaN.
    """
    function, precision = resolve(function).source, find_precision(precision).name
    states = corpus(None, odd_smooth_times=[0.00005])
    found = answers(function, states, precision, None)
    # Code that is given floats may well compute in doubles.
    tried = [precision] if precision == "float64" else list(PRECISIONS)
    references = [Reference(n, p, None, _ROUNDING, precision) for n in SMOOTHERS for p in tried]
    wrong = {reference: _behaves_otherwise(reference, states, found) for reference in references}

    subject = name_of(function)
    if fitting := [reference for reference in references if not wrong[reference].any()]:
        given = states.astype(PRECISIONS[precision].dtype).astype(float)
        results, remark = found.step, ""
        if found.error:
            remark = ", but raises ZeroDivisionError where that gives NaN"
        elif all(_differs(reference, states, results).any() for reference in fitting):
            results = _motion_of(fitting[0], results)
            remark = "; its velocity differs, and does not affect the motion"
        return _found(f"{subject} behaves as", fitting, given, results, None, remark)

    def mismatches(reference: Reference) -> int:
        roughly = reference._replace(ulps=_ROUGHLY / np.finfo(PRECISIONS[precision].dtype).eps)
        return int(wrong[reference].sum() + _behaves_otherwise(roughly, states, found).sum())

    nearest = min(references, key=mismatches)
    state = simplest_of(
        states[wrong[nearest]],
        lambda state: _behaves_otherwise(nearest, state, answers(function, state, precision, None)),
    )
    verdict = (
        f"{subject} is no built-in smoother. The nearest is {nearest.name}, which differs "
        f"on {wrong[nearest].sum():,} of {len(states):,} steps. The simplest:\n"
    )
    return Identity(
        [], nearest.name, verdict + describe_difference(function, nearest, state), state
    )


def identify_rows(
    current: ArrayLike,
    target: ArrayLike,
    velocity: ArrayLike,
    smooth_time: ArrayLike,
    max_speed: ArrayLike = math.inf,
    *,
    dt: ArrayLike,
    end_position: ArrayLike,
    end_velocity: ArrayLike | None = None,
    previous_target: ArrayLike | None = None,
    period: float | None = None,
    digits: int | None = None,
) -> Identity:
    """Find the built-in smoothers, and the precisions, that reproduce steps logged in an engine.

    Parameters
    ----------
    current, target, velocity, smooth_time, max_speed, dt, previous_target
        The arguments of each step, as in `smooth_damp`. Without `previous_target`, the smoothers
        that need it are not tried.
    end_position, end_velocity
        What the engine gave.
    period
        A full turn, if the rows are of an angle.
    digits
        How many significant digits were printed, if not all that a number has.
    """
    columns = {name: value for name, value in locals().items() if value is not None}
    digits = None if digits is None else checks.integer("digits", columns.pop("digits"), 3, 17)
    period = (
        None if period is None else checks.number("period", columns.pop("period"), checks.POSITIVE)
    )
    table = _table(columns)
    states = np.stack([table.get(name, table["target"]) for name in State._fields], axis=1)
    results = Step(table["end_position"], table.get("end_velocity"))

    ulps = _ROUNDING * max(1, 10.0 ** (7 - (digits or 7)))
    names = [n for n, s in SMOOTHERS.items() if "previous_target" in table or not s.uses_previous]
    references = [Reference(n, p, period, ulps) for n in names for p in PRECISIONS]
    wrong = {reference: _differs(reference, states, results) for reference in references}
    # Rows in double must be given in double, or a gap too small for a float would vanish.
    for reference in (r for r in references if r.precision == "float64"):
        in_double = reference._replace(given_in="float64", ulps=ulps * 2**29)
        wrong[reference] &= _differs(in_double, states, results)

    if fitting := [reference for reference in references if not wrong[reference].any()]:
        return _found(f"The {len(states):,} rows fit", fitting, states, results, digits)
    nearest = min(references, key=lambda reference: wrong[reference].sum())
    row = int(wrong[nearest].argmax())
    state = State(*states[row].tolist())
    recorded = Step(*(None if column is None else column[row] for column in results))
    verdict = (
        f"The rows fit no built-in smoother. The nearest is {nearest.name}, which differs "
        f"on {wrong[nearest].sum():,} of {len(states):,}. The first is row {row}:\n"
        f"  recorded  {in_words(recorded)}\n"
        f"  expected  {in_words(nearest.step(state))}\n"
        f"  from      {call_for(nearest.name, state, nearest.precision, period)}"
    )
    return Identity([], nearest.name, verdict, state)


def _table(columns: dict[str, Any]) -> dict[str, States]:
    arrays = {name: checks.real_array(name, value).astype(float) for name, value in columns.items()}
    lengths = {array.shape for array in arrays.values()} - {()}
    if len(lengths) > 1 or any(len(shape) > 1 or shape == (0,) for shape in lengths):
        listed = ", ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
        raise ValueError(f"the columns must be flat, of one length and not empty, not {listed}")
    shape = lengths.pop() if lengths else (1,)
    return {name: np.broadcast_to(array, shape) for name, array in arrays.items()}


def _differs(reference: Reference, states: States | State, results: Step) -> Flags:
    return reference.differs(states, results) & ~reference.depends_on_rounding(states)


def _motion_of(reference: Reference, results: Step) -> Step:
    """The results that decide where it goes from here."""
    unread: Any = None
    return results if resolve(reference.name).has_momentum else Step(results.position, unread)


def _behaves_otherwise(reference: Reference, states: States | State, found: Answers) -> Flags:
    wrong = _differs(reference, states, _motion_of(reference, found.step))
    if not isinstance(found.error, ZeroDivisionError):
        return wrong
    raised = np.isinf(found.step.position)
    return np.asarray(wrong & ~(raised & np.isnan(reference.step(states).velocity)))


def _found(
    subject: str,
    fitting: list[Reference],
    states: States,
    results: Step,
    digits: int | None,
    remark: str = "",
) -> Identity:
    exact = {reference: _exact_count(reference, states, results, digits) for reference in fitting}
    best = max(fitting, key=exact.__getitem__)
    names = list(dict.fromkeys(reference.name for reference in fitting))
    precisions = list(dict.fromkeys(r.precision for r in fitting if exact[r] == len(states)))
    how = (
        f"exactly in {' and '.join(precisions)}"
        if precisions
        else f"up to rounding; {best.precision} is nearest, exact in {exact[best]:,} steps"
    )
    verdict = f"{subject} {' or '.join(names)}, {how}{remark}"
    return Identity(names, best.name, verdict, None, precisions)


@np.errstate(all="ignore")
def _exact_count(reference: Reference, states: States, results: Step, digits: int | None) -> int:
    """In how many steps it gives the very results, or every digit of them that was printed."""
    expected = reference._replace(given_in=reference.precision).step(states)
    same = np.ones(len(states), bool)
    for found, wanted in zip(results, expected, strict=True):
        if found is None:
            continue
        if digits:
            found, wanted = (np.char.mod(f"%.{digits}g", a).astype(float) for a in (found, wanted))
        narrower = np.float32 if np.float32 in (found.dtype, wanted.dtype) else np.float64
        same &= (found.astype(narrower) == wanted.astype(narrower)) | (
            np.isnan(found) & np.isnan(wanted)
        )
    return int(same.sum())
