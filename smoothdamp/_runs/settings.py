"""Checks the arguments of `simulate` and `sweep`, and sorts each one's entries by kind."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._base import checks
from .._base.precisions import find_precision
from .._base.structs import Doubles
from .._base.values import Recording, Value
from .._smoothers.resolve import resolve
from ..inputs import Jump, KeyCycle, Samples, Sine
from ..timing import Timing

Signal = float | Jump | Sine | Samples | Callable[[Doubles], ArrayLike]

# In the order of a sweep's dimensions.
NAMES = (
    *("smoother", "precision", "input", "targeting", "speed", "target", "dt", "duration"),
    *("smooth_time", "max_speed", "position", "velocity", "period", "seed"),
)
STEERING = {"input": KeyCycle(), "targeting": "relative", "speed": 2.0}
TARGETINGS = {"relative": _core.RELATIVE, "absolute": _core.ABSOLUTE}
DEFAULT_DURATION = 4.0

_BOUNDS = {
    "input": checks.FINITE,
    "speed": checks.FINITE,
    "target": checks.FINITE,
    "dt": checks.SECONDS,
    "duration": checks.SECONDS,
    "smooth_time": checks.NOT_NEGATIVE,
    "max_speed": checks.LIMIT,
    "position": checks.FINITE,
    "velocity": checks.FINITE,
    "period": checks.POSITIVE,
}
_OPTIONAL = ("duration", "position", "period")
_NAMED: dict[str, Callable[[object], Any]] = {
    "smoother": resolve,
    "precision": lambda name: find_precision(name).name,
    "targeting": lambda name: checks.choice("targeting", name, TARGETINGS),
}


class Group(NamedTuple):
    """Entries of one setting that can share a call to the core, since only their numbers differ."""

    kind: Any  # `float` for numbers, the class of an input or timing, or else the entry itself
    positions: NDArray[np.intp]
    columns: dict[str, NDArray[Any]]

    def part(self, entries: slice) -> "Group":
        columns = {name: column[entries] for name, column in self.columns.items()}
        return Group(self.kind, self.positions[entries], columns)


class Setting(NamedTuple):
    swept: bool
    entries: NDArray[Any] | list[Any]  # an array, as passed, if they all are numbers
    groups: list[Group]


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def read_settings(arguments: dict[str, Any]) -> dict[str, Setting]:
    """The settings that apply, in the order of NAMES: those that steer, or else the target."""
    arguments = dict(arguments)
    if arguments["target"] is None:
        del arguments["target"]
        arguments |= {name: STEERING[name] for name in STEERING if arguments[name] is None}
    elif steering := [name for name in STEERING if arguments.pop(name) is not None]:
        raise ValueError(
            f"target cannot be combined with {' or '.join(steering)}: "
            "either give the target, or steer it with input, targeting and speed"
        )
    _check_size(arguments)
    return {name: _read(name, arguments[name]) for name in NAMES if name in arguments}


def _check_size(arguments: dict[str, Any]) -> None:
    runs = 1
    for name, value in arguments.items():
        if not is_list(value):
            continue
        if getattr(value, "ndim", 1) > 1:
            raise ValueError(f"{name} must be a flat list, not an array of shape {value.shape}")
        # len() fails on a range past sys.maxsize.
        ranged = isinstance(value, range)
        length = -((value.start - value.stop) // value.step) if ranged else len(value)
        if length <= 0:
            raise ValueError(f"{name} is an empty list: it needs at least one entry")
        runs *= length
    if runs > checks.MAX_RUNS:
        raise ValueError(
            f"this is a sweep of {runs:,} runs; the limit is {checks.MAX_RUNS:,} (200 million)"
        )


def _read(name: str, value: Any) -> Setting:
    swept = is_list(value)
    if swept and (numbers := _as_numbers(name, value)) is not None:
        columns = _columns(name, float, _checked_numbers(name, numbers, value))
        return Setting(True, numbers, [Group(float, np.arange(len(numbers)), columns)])

    passed = [checks.unboxed(entry) for entry in (value if swept else [value])]
    entries = [_checked_entry(name, entry) for entry in passed]
    by_kind: dict[int, list[int]] = {}
    kinds = [_kind(entry) for entry in entries]
    for position, kind in enumerate(kinds):
        by_kind.setdefault(id(kind), []).append(position)  # a user's callable may be unhashable
    groups = [
        Group(kinds[at[0]], np.array(at), _columns(name, kinds[at[0]], [entries[i] for i in at]))
        for at in by_kind.values()
    ]
    all_numbers = all(kind is float for kind in kinds)
    return Setting(swept, _plain_array(passed, entries) if all_numbers else entries, groups)


def _plain_array(passed: list[Any], checked: list[Any]) -> NDArray[Any]:
    array = np.array(passed)
    return np.array(checked) if array.dtype == object else array


def _as_numbers(name: str, value: Any) -> NDArray[Any] | None:
    """A long list of plain numbers as an array, without a Python call for each."""
    if name in _NAMED:
        return None
    if isinstance(value, range):
        small = max(abs(value.start), abs(value.stop), abs(value.step)) < 2**53
        return np.arange(value.start, value.stop, value.step) if small else None
    if isinstance(value, list | tuple) and not set(map(type, value)) <= {float, int, np.float64}:
        return None
    array = np.array(value)
    return array if array.dtype.kind in ("iu" if name == "seed" else "iuf") else None


def _checked_numbers(name: str, numbers: NDArray[Any], passed: object) -> NDArray[Any]:
    if name != "seed":
        return checks.series(
            name, passed if np.ma.isMaskedArray(passed) else numbers, _BOUNDS[name]
        )
    for extreme in (numbers.min(), numbers.max()):
        checks.integer("seed", extreme, 0)
    return numbers


def _checked_entry(name: str, entry: Any) -> Any:
    if name in _NAMED:
        return _NAMED[name](entry)
    if name == "seed":
        return checks.integer("seed", entry, 0)
    if name in ("input", "target") and not checks.is_number(entry):
        return _checked_signal(name, entry)
    if (entry is None and name in _OPTIONAL) or (name == "dt" and isinstance(entry, Timing)):
        return entry
    if name == "dt" and not checks.is_number(entry):
        raise TypeError(
            "dt must be a number of seconds, or a timing such as timing.Unsteady(low, high) or "
            f"timing.Recorded(frame_times), not {checks.show(entry)}"
        )
    return checks.number(name, entry, _BOUNDS[name])


def _checked_signal(name: str, entry: Any) -> Any:
    if isinstance(entry, KeyCycle) and name == "target":
        raise TypeError(f"target cannot be {entry}: keys steer a target, so pass them as input")
    if isinstance(entry, type):
        raise TypeError(f"{name} is the class {entry.__name__}; call it: {entry.__name__}(...)")
    if isinstance(entry, KeyCycle | Jump | Sine | Samples) or callable(entry):
        return entry
    raise TypeError(
        f"{name} must be a number, a value from smoothdamp.inputs, or a function of an array of "
        f"times, not {checks.show(entry)}"
    )


def _kind(entry: Any) -> Any:
    if checks.is_number(entry):
        return float
    return type(entry) if isinstance(entry, Value) and not isinstance(entry, Recording) else entry


def _columns(name: str, kind: Any, entries: Sequence[Any] | NDArray[Any]) -> dict[str, Any]:
    """The numbers that these entries put in the core's tables, and some that planning needs."""
    if name == "dt":
        return _timing_columns(kind, entries)
    if name in ("input", "target"):
        return _signal_columns(kind, entries)
    return {name: np.asarray(entries)} if kind is float else {}


def _fields(kind: Any, entries: Sequence[Any] | NDArray[Any]) -> Doubles:
    if kind is float:
        return np.asarray(entries)[:, np.newaxis]
    numbers = [entry._key() if isinstance(kind, type) else () for entry in entries]
    return np.array(numbers, np.float64)


def _timing_columns(kind: Any, entries: Sequence[Any] | NDArray[Any]) -> dict[str, Any]:
    columns = {"timing": _fields(kind, entries)}
    if kind is float:
        return columns | dict.fromkeys(("mean_dt", "longest_first"), columns["timing"][:, 0])
    return columns | {
        "mean_dt": np.array([timing._mean() for timing in entries]),
        "longest_first": np.array([timing._longest_first() for timing in entries]),
    }


def _signal_columns(kind: Any, entries: Sequence[Any] | NDArray[Any]) -> dict[str, Any]:
    if kind is KeyCycle or isinstance(kind, Samples):
        duration = np.array([entry.duration for entry in entries])
    else:
        duration = np.full(len(entries), DEFAULT_DURATION)
    return {"signal": _fields(kind, entries), "duration": duration}
