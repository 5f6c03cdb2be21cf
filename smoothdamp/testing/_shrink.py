"""Rounds the numbers of a failing case for as long as it keeps failing."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from ._runs import Run
from ._short_runs import ShortRuns

_MOST_TRIALS = 1500
# A 0 or less in these would ask another question.
_POSITIVE = ("smooth_time", "max_speed", "dt", "fps", "press")
_USUAL = {"max_speed": (math.inf,), "fps": (60.0, 30.0), "dt": (0.02,)}


Case = TypeVar("Case", Run, ShortRuns)
Place = tuple[str, int]  # a field, and an index into its numbers


def simplest(case: Case, is_bad: Callable[[Case], bool]) -> Case:
    trials = 0
    while trials < _MOST_TRIALS:
        start = case
        for places in (None, *_groups(case)):
            others = case.shortcuts() if places is None else _roundings(case, places)
            for other in others:
                if places is not None or complexity(other) < complexity(case):
                    trials += 1
                    if trials < _MOST_TRIALS and is_bad(other):
                        case = other
                        break
            if places is None and case is not start:  # a shortcut may have dropped some numbers
                break
        if case is start:
            break
    return case


def complexity(case: Run | ShortRuns) -> list[float]:
    each = [_complexity_of(number) for number in _numbers(case).values()]
    return [len(each), *map(sum, zip(*each, strict=True))]


def _complexity_of(number: float) -> tuple[int, float, bool]:
    """Fewer digits first, then nearer to 1, then positive."""
    if number == 0 or math.isinf(number):
        return 0, 0, False
    digits = len(repr(abs(number)).partition("e")[0].replace(".", "").strip("0"))
    return digits, abs(math.log10(abs(number))), number < 0


def _numbers(case: Run | ShortRuns) -> dict[Place, float]:
    return {
        (name, index): number
        for name, value in case._asdict().items()
        if not isinstance(value, str)
        for index, number in enumerate(np.asarray(value, float).ravel().tolist())
    }


def _groups(case: Run | ShortRuns) -> list[list[Place]]:
    """Equal numbers together, since they may have to stay equal, and then each alone."""
    numbers = _numbers(case)
    equal: dict[tuple[float, bool], list[Place]] = {}
    for place, number in numbers.items():
        equal.setdefault((number, place[0] in _POSITIVE), []).append(place)
    return [places for places in equal.values() if len(places) > 1] + [[p] for p in numbers]


def _roundings(case: Case, places: list[Place]) -> Iterator[Case]:
    name: str = places[0][0]
    number = float(np.ravel(getattr(case, name))[places[0][1]])
    if number == 0 or math.isinf(number):
        return
    options = {0.0, 1.0, -1.0, 0.1, 10.0, abs(number), *_USUAL.get(name, ())}
    options.add(math.copysign(10.0 ** round(math.log10(abs(number))), number))
    options.update(float(f"{number:.{digits}g}") for digits in (1, 2, 3, 5, 7, 8, 9))
    for option in sorted(options, key=lambda option: (_complexity_of(option), option)):
        allowed = option > 0 or name not in _POSITIVE
        if allowed and _complexity_of(option) < _complexity_of(number):
            yield _with(case, places, option)


def _with(case: Case, places: list[Place], number: float) -> Case:
    fields = {name: np.array(getattr(case, name), float) for name, _ in places}
    for name, index in places:
        fields[name].flat[index] = number
    changes: dict[str, Any] = {name: a if a.ndim else a.item() for name, a in fields.items()}
    return case._replace(**changes)
