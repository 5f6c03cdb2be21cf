"""A smoother by name, or the user's own: a Python function, or a compiled one."""

import ctypes
import inspect
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .._base import checks
from .._base.catalog import SMOOTHERS, find_smoother
from .._base.structs import Scenario

AnySmoother = str | Callable[..., Any]

# As the core passes them.
ARGUMENTS = ("current", "target", "velocity", "smooth_time", "max_speed", "dt", "previous_target")

_C_SIGNATURE = (
    "void f(double *position, double *velocity, double target, double previous_target, "
    "double smooth_time, double max_speed, double dt)"
)
_POINTERS = (ctypes.POINTER(ctypes.c_double), ctypes.c_void_p)
_NUMBERS = frozenset({float, int, np.float32, np.float64})


def checked_smoother(smoother: object) -> AnySmoother:
    if not callable(smoother):
        return find_smoother(smoother).name
    scenario_of(smoother)
    return smoother


def check_limit(smoother: AnySmoother, max_speed: Any) -> None:
    if isinstance(smoother, str):
        SMOOTHERS[smoother].check_limit(max_speed)


def is_python(smoother: AnySmoother) -> bool:
    return callable(smoother) and _pointer(smoother) is None


def uses_previous(smoother: AnySmoother) -> bool:
    """Whether it asks for the previous target. A compiled one always gets it."""
    if isinstance(smoother, str):
        return SMOOTHERS[smoother].uses_previous
    return not is_python(smoother) or any(
        "previous_target" in way for way in _calling_order(smoother)
    )


def refuse_compiled(smoothers: Iterable[AnySmoother]) -> None:
    if any(_pointer(smoother) is not None for smoother in smoothers):
        raise TypeError(
            "a compiled smoother cannot go to an executor, since its address means nothing in "
            "another process: leave executor out, and threads will share the work"
        )


def scenario_of(smoother: AnySmoother) -> Scenario:
    """A scenario that has this smoother, and defaults for all else."""
    if isinstance(smoother, str):
        return Scenario(smoother=SMOOTHERS[smoother].code)
    pointer = _pointer(smoother)
    return Scenario(custom_smoother=_adapt(smoother) if pointer is None else _address(pointer))


# ---- Compiled ----


def _pointer(smoother: Any) -> Any:
    """The ctypes function of a compiled smoother, else None. A Numba cfunc carries one."""
    function = getattr(smoother, "ctypes", smoother)
    return function if isinstance(function, ctypes._CFuncPtr) else None  # type: ignore[attr-defined]


def _address(pointer: Any) -> int:
    types = pointer.argtypes  # None for a library's function, unless the user declared them
    if types is not None and not (
        all(kind in _POINTERS for kind in types[:2])
        and tuple(types[2:]) == (ctypes.c_double,) * 5
        and pointer.restype in (None, ctypes.c_int)  # an int is what ctypes assumes if not told
    ):
        declared = ", ".join(getattr(kind, "__name__", "?") for kind in types)
        returned = getattr(pointer.restype, "__name__", "void")
        raise TypeError(f"a compiled smoother must be {_C_SIGNATURE}, not {returned} f({declared})")
    address = ctypes.cast(pointer, ctypes.c_void_p).value
    if not address:
        raise ValueError("smoother is a null function pointer")
    return address


# ---- Python ----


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
