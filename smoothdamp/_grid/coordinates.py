"""The coordinates of a sweep, and the way back from a label to its value."""

import ast
import collections
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import inputs, timing
from .._base import checks
from .._base.values import Recording, Value, name_of
from .._runs.jobs import Job
from .._runs.settings import Setting
from .._runs.source import with_short_numbers
from .._smoothers.built_in import SMOOTHERS
from .._smoothers.smoother import Smoother

if TYPE_CHECKING:
    import xarray as xr

Coordinate = tuple[tuple[str, ...], NDArray[Any], dict[str, str]]

_CLASSES = {
    name: getattr(module, name)
    for module in (inputs, timing)
    for name in module.__all__
    if name != "Timing"
}
_UNITS = {
    **dict.fromkeys(("dt", "duration", "smooth_time", "positive", "negative", "neutral"), "s"),
    **dict.fromkeys(("at", "low", "high", "usual_dt", "every", "length"), "s"),
    **dict.fromkeys(("frequency", "refresh"), "Hz"),
    **dict.fromkeys(("max_speed", "velocity"), "units/s"),
    **dict.fromkeys(("target", "position", "period"), "units"),
    "change_velocity": "1/s",
    "fps": "fps",
}


def coordinates(settings: dict[str, Setting], jobs: list[Job]) -> dict[str, Coordinate]:
    found: dict[str, Coordinate] = {}

    def add(name: str, values: NDArray[Any], along: str) -> None:
        numeric = values.dtype.kind != "U"
        attributes = {"units": _UNITS[name]} if numeric and name in _UNITS else {}
        if settings[along].swept:
            found[name] = ((along,), values, attributes)
        else:
            found[name] = ((), values.reshape(()), attributes)

    signal = "input" if "input" in settings else "target"
    for name, setting in settings.items():
        if setting.swept or setting.entries[0] is not None:
            add(name, _labels(name, setting.entries), along=name)
        if name == "dt" and (fps := _fps(setting)) is not None:
            add("fps", fps, along=name)
        for field, values in _the_number_that_differs(setting.entries).items():
            add("usual_dt" if field == "dt" else field, values, along=name)

    for name, values in _defaults(len(settings[signal].entries), jobs).items():
        if name not in found:
            same = (values == values[0]).all()
            add(name, values[:1] if same else values, along=name if same else signal)
            found[name][2]["default_for"] = signal
    return found


def _labels(name: str, entries: NDArray[Any] | list[Any]) -> NDArray[Any]:
    labels = entries if isinstance(entries, np.ndarray) else np.array(_names(entries))
    if labels.dtype.kind == "f" and labels.itemsize not in (4, 8):  # pandas cannot index by these
        labels = labels.astype(np.float64)
    labels = labels.astype(labels.dtype.newbyteorder("="), copy=False)
    if len(labels) > 1 and not (labels[1:] > labels[:-1]).all():
        ordered = np.sort(labels)
        if (repeated := ordered[1:][ordered[1:] == ordered[:-1]]).size:
            raise ValueError(
                f"{name} has the duplicate entry {checks.show(repeated[0])}: "
                "each entry labels its own cells, so they must differ"
            )
    return labels


def _names(entries: list[Any]) -> list[str]:
    """A function goes by its name, numbered if another function or a built-in value has it."""
    names: list[str] = []
    namesakes: dict[str, list[Any]] = collections.defaultdict(list)
    for entry in (e.source if isinstance(e, Smoother) else e for e in entries):
        if not callable(entry):
            names.append(str(entry))
            continue
        name = name_of(entry)
        if not any(entry is other for other in namesakes[name]):
            namesakes[name].append(entry)
        rank = next(i for i, other in enumerate(namesakes[name], 1) if other is entry)
        rank += name in SMOOTHERS or name in ("inf", "None")
        names.append(name if rank == 1 else f"{name} #{rank}")
    return names


def _fps(dt: Setting) -> NDArray[Any] | None:
    """NaN for the unsteady entries of a mixed list."""
    for group in dt.groups:
        if group.kind is float:
            fps = np.full(len(dt.entries), np.nan)
            fps[group.positions] = np.round(1 / group.columns["mean_dt"], 9)
            return fps
    return None


def _the_number_that_differs(entries: NDArray[Any] | list[Any]) -> dict[str, NDArray[Any]]:
    first = entries[0]
    if not isinstance(first, Value) or isinstance(first, Recording):
        return {}
    if any(type(entry) is not type(first) for entry in entries):
        return {}
    fields = {name: np.array([getattr(e, name) for e in entries]) for name in first._fields()}
    differing = {name: column for name, column in fields.items() if (column != column[0]).any()}
    return differing if len(differing) == 1 else {}


def _defaults(signal_count: int, jobs: list[Job]) -> dict[str, NDArray[Any]]:
    """The duration and position that each input or target implies."""
    duration, position = np.empty(signal_count), np.empty(signal_count)
    for job in jobs:
        duration[job.signal.positions] = job.signal.columns["duration"]
        position[job.signal.positions] = job.default_position
    return {"duration": duration, "position": position}


def value_of(label: str) -> Any:
    """The number, input or timing that a label spells; LookupError for any other.

    A label may come from a file, so it is parsed and never run.
    """
    try:
        node = ast.parse(label, mode="eval").body
        if not (isinstance(node, ast.Call) and getattr(node.func, "id", None) in _CLASSES):
            return _literal(node)
        arguments = [_literal(argument) for argument in node.args]
        keywords = {str(keyword.arg): _literal(keyword.value) for keyword in node.keywords}
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise LookupError(label) from None
    try:
        return _CLASSES[ast.unparse(node.func)](*arguments, **keywords)
    except (ValueError, TypeError) as error:
        raise LookupError(label) from error


def _literal(node: ast.expr) -> Any:
    return np.inf if ast.unparse(node) in ("inf", "float('inf')") else ast.literal_eval(node)


def scale_of(result: "xr.DataArray", dim: str) -> str | None:
    """The coordinate that puts a dimension's entries on a number line, if one does."""
    along = [
        str(name)
        for name, values in result.coords.items()
        if values.dims == (dim,) and values.dtype.kind in "iuf" and np.isfinite(values).all()
    ]
    candidates = [
        "fps",
        "physics_rate",
        dim,
        *(name for name in along if "default_for" not in result[name].attrs),
    ]
    return next((name for name in candidates if name in along), None)


def describe(result: "xr.DataArray", cell: "xr.DataArray", dim: str) -> str:
    """In a few words, the entry along one of the result's dimensions that `cell` has."""
    if dim == "dt" and "fps" in cell.coords and np.isfinite(cell.fps):
        return f"{cell.fps.item():g} fps"
    name = scale_of(result, dim) or dim
    value = cell[name].item()
    if isinstance(value, str):
        short = with_short_numbers(value)
        others = (str(other) for other in result[name].values.flat if other != value)
        return value if short == value or short in map(with_short_numbers, others) else short
    return f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"
