"""The user's own smoother, written in Python."""

import contextlib
import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .._base import checks
from .._base.precisions import Precision
from .._base.space import Space
from .._base.structs import Scenario
from .smoother import Smoother

# As the core passes them.
ARGUMENTS = ("current", "target", "velocity", "smooth_time", "max_speed", "dt", "previous_target")
_NUMBERS = frozenset({float, int, np.float32, np.float64})


class Function(Smoother):
    calls_python = True

    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self._function = source
        self.uses_previous = any("previous_target" in way for way in _calling_order(source))

    def scenario(
        self, space: Space, precision: Precision, *, many_runs: bool
    ) -> contextlib.nullcontext[Scenario]:
        return contextlib.nullcontext(
            Scenario(
                precision=precision.code,
                angle=space.kind == "angle",
                custom_smoother=_adapt(self._function),
            )
        )


def _calling_order(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    """Which of ARGUMENTS go by position, and which by keyword."""
    positional = list(ARGUMENTS[:-1])
    try:
        signature = inspect.signature(function)
    except ValueError:  # some built-in functions do not tell
        return positional, []
    parameters = signature.parameters
    keywords = [
        name
        for name in ARGUMENTS
        if name in parameters and parameters[name].kind is inspect.Parameter.KEYWORD_ONLY
    ]
    # A parameter with one of our names gets that argument, wherever it stands: ports often move
    # dt ahead of max_speed, to give that a default. The others get the rest, in order.
    positional = [name for name in positional if name not in parameters]
    for place, name in enumerate(parameters):
        if name not in ARGUMENTS or name in keywords:
            continue
        if place <= len(positional):
            positional.insert(place, name)
        else:
            keywords.append(name)
    try:
        signature.bind(*positional, **dict.fromkeys(keywords))
    except TypeError:
        raise TypeError(
            f"a smoother must take ({', '.join(ARGUMENTS[:-1])}) and may take previous_target, "
            f"but this one takes ({', '.join(parameters)})"
        ) from None
    return positional, keywords


def _adapt(function: Callable[..., Any]) -> Callable[..., tuple[Any, Any]]:
    """The function as the core calls it: with the frame's number, and then ARGUMENTS."""
    positional, keywords = _calling_order(function)
    places = [ARGUMENTS.index(name) for name in positional]
    pick = operator.itemgetter(*places) if len(places) > 1 else lambda all: [all[i] for i in places]
    named = {name: ARGUMENTS.index(name) for name in keywords}

    def step(frame: int, *values: float) -> tuple[Any, Any]:
        try:
            if named:
                return _state(function(*pick(values), **{k: values[i] for k, i in named.items()}))
            return _state(function(*pick(values)))
        except Exception as error:
            given = (f"{name}={values[ARGUMENTS.index(name)]!s}" for name in positional + keywords)
            error.add_note(f"The smoother was called in frame {frame} with {', '.join(given)}")
            raise

    return step


def _state(result: Any) -> tuple[Any, Any]:
    if type(result) is tuple and len(result) == 2 and _NUMBERS.issuperset(map(type, result)):
        return result
    items = list(result) if isinstance(result, tuple | list) or np.ndim(result) == 1 else []
    if len(items) != 2 or not all(checks.is_number(checks.unboxed(item)) for item in items):
        raise TypeError(
            f"a smoother must return two numbers, (position, velocity), not {checks.show(result)}"
        )
    return float(items[0]), float(items[1])
