"""Logs of values against time."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._base import checks
from .._base.structs import Doubles
from . import cells
from .labelled import Shape, Signals, common_labels, read_labelled
from .table import Table, find_table, heads_numbers
from .text import Text, listed

if TYPE_CHECKING:
    import xarray as xr

TIME_UNITS = ("s", "ms", "us", "ns")

_TIME = rf"(?:time[ _]?(?:in[ _]?)?|t[ _])[(\[/]?(?:{cells.TIME_UNIT})[)\]]?"
_TIME += rf"|t[(\[/](?:{cells.TIME_UNIT})[)\]]?|time ?[(\[]min[)\]]|(?:time\.)?time|t"


def read_log(
    path: str | os.PathLike[str],
    *,
    time: str | None = None,
    unit: str | None = None,
    encoding: str | None = None,
) -> "xr.Dataset":
    """Read values against time, from a table or from labelled lines in an engine's log.

    Parameters
    ----------
    path : str or Path
        A CSV or TSV file with a header, or any text with lines such as ``time: 0.016 x: 3.2``.
    time : str, optional
        The column or label that holds the time, if it is not called ``time`` or ``t``. It is
        taken as seconds unless its name has a unit, as ``Time (ms)`` does.
    unit : {"s", "ms", "us", "ns"}, optional
        The time's unit, in place of that.
    encoding : str, optional
        The file's encoding, such as ``"cp1252"``, in place of the one that is detected.

    Returns
    -------
    xarray.Dataset
        A variable for each signal, named as in the file, along ``time`` in seconds. A vector
        becomes ``name_x``, ``name_y`` and ``name_z``. A missing value is NaN.

    Raises
    ------
    ValueError
        If the file is ambiguous, such as where time runs backward. It names the line.

    Warns
    -----
    UserWarning
        Of rows and columns that were skipped, and of names that may be misassigned.
    """
    import xarray as xr

    if time is not None and not (isinstance(time, str) and time.strip()):
        raise TypeError(f"time must be the name of a column or label, not {checks.show(time)}")
    wanted = _TIME if time is None else re.escape(time.strip())
    clock = re.compile(rf"(?<![\w.])(?:{wanted})(?!\w)", re.IGNORECASE)
    unit = None if unit is None else checks.choice("unit", unit, TIME_UNITS)
    text = Text(path, encoding)
    table = find_table(text, lambda table: _is_timed(table, clock))
    signals = _read_table(table, clock) if table else read_labelled(text, clock)
    if signals is None:
        raise _no_time(text, time, clock)

    names, columns = list(signals.shape.names), signals.columns
    index = _clock_index(names, clock)
    unit = unit or signals.shape.units[index] or cells.unit_in(names[index])
    name, printed = names.pop(index), columns.pop(index)
    kept = np.isfinite(printed)
    if not kept.any():
        raise text.error(f"{name} has no numbers", signals.lines[0])
    text.skipped(signals.lines[~kept], f"with no number for {name}")
    if not kept.all():
        printed, columns = printed[kept], [column[kept] for column in columns]
    if len(back := np.flatnonzero(printed[1:] < printed[:-1])):
        raise text.error(
            f"{name} runs backward, from {printed[back[0]]:.10g} to {printed[back[0] + 1]:.10g}, "
            "as it does where a game was restarted. Keep one run in the file",
            signals.lines[kept][back[0] + 1],
        )
    seconds = cells.to_seconds(printed, unit if unit and unit in cells.PER_SECOND else "s")
    text.give_warnings()
    return xr.Dataset(
        {name: ("time", column) for name, column in zip(_distinct(names), columns, strict=True)},
        coords={"time": ("time", seconds, {"units": "s"})},
    )


def _clock_index(names: Sequence[str], clock: re.Pattern[str]) -> int:
    """Beside a time, t is more likely the factor of a lerp."""
    matches = [i for i, name in enumerate(names) if clock.fullmatch(name)]
    return min(matches, key=lambda i: names[i].lower() == "t")


def _is_timed(table: Table, clock: re.Pattern[str]) -> bool:
    if not any(map(clock.fullmatch, table.names)):
        return False
    index = _clock_index(table.names, clock)
    return any(index < len(row) and cells.is_number(row[index]) for row in table.sample(20))


def _no_time(text: Text, time: str | None, clock: re.Pattern[str]) -> ValueError:
    missing = f"found no values against {'time or t' if time is None else checks.show(time)}"
    table = find_table(text, lambda table: heads_numbers(table) or not table.sample(1))
    if table and (named := list(filter(clock.fullmatch, table.names))):
        return text.error(f"there are no plain numbers below {named[0]}", table.line)
    if names := common_labels(text) or (table.names if table else []):
        advice = f"Give time= (--time) one of these that holds numbers: {listed(names)}"
        return text.error(f"{missing}. {advice}", table.line if table else None)
    return text.error(
        f"{missing}. A log needs a header with commas, semicolons or tabs above rows of numbers, "
        "or two or more lines such as 'time: 0.016 x: 3.2'"
    )


def _distinct(names: list[str]) -> list[str]:
    """A name that is taken gets a number: x, x_2."""
    taken, last, result = {"time"}, dict.fromkeys(names, 1), []
    for name in names:
        distinct = name
        while distinct in taken:
            last[name] += 1
            distinct = f"{name}_{last[name]}"
        taken.add(distinct)
        result.append(distinct)
    return result


def _sort_columns(table: Table, time: int) -> tuple[list[int], list[int]]:
    """The columns of numbers, the time first, and those of vectors. The rest are text."""
    sample = [row for row in table.sample() if time < len(row) and cells.is_number(row[time])]
    numbers, vectors, words = [time], [], []
    for i, name in enumerate(table.names):
        given = [row[i] for row in sample if i < len(row) and not cells.is_missing(row[i])]
        if i == time or not name:  # a nameless column numbers the rows, or is a margin
            continue
        if 2 * sum(map(cells.is_number, given)) >= len(given):
            numbers.append(i)
        elif any(map(cells.VECTOR.fullmatch, given)):
            vectors.append(i)
        else:
            words.append(name)
    if words:
        table.text.warn(f"left out what is not numbers: {listed(words)}", table.line)
    return numbers, vectors


def _read_table(table: Table, clock: re.Pattern[str]) -> Signals:
    text = table.text
    numbers, vectors = _sort_columns(table, _clock_index(table.names, clock))
    rows = table.read(numbers, vectors)
    found = [(i, table.names[i], column) for i, column in zip(numbers, rows.numbers, strict=True)]
    for i, printed in zip(vectors, rows.words, strict=True):
        parts = [cells.components(cell) for cell in printed]
        size = min(4, int(np.median([len(part) for part in parts if len(part) > 1] or [2])))
        parts = [part if len(part) == size else ["?".join(part)] * size for part in parts]
        axes = cells.to_numbers(text, list(zip(*parts, strict=True)), rows.lines)
        found += [(i, f"{table.names[i]}_{a}", c) for a, c in zip("xyzw", axes, strict=False)]

    time, *others = found
    empty = [name for _, name, column in others if np.isnan(column.values).all()]
    others = [entry for entry in others if not np.isnan(entry[2].values).all()]
    if not others:
        raise text.error(f"there is no column of numbers beside {time[1]}", table.line)
    _warn_of_widths(table, empty)
    text.misfits(rows.overlong)
    damaged = np.logical_or.reduce([column.unreadable for _, _, column in others])
    if damaged.all():
        raise text.error("every row has text in place of a number", rows.lines[0])
    text.skipped(rows.lines[damaged], "with text in place of a number")
    kept = ~damaged if damaged.any() else slice(None)
    found = sorted([time, *others], key=lambda entry: entry[0])
    names = tuple(name for _, name, _ in found)
    columns: list[Doubles] = [column.values[kept] for _, _, column in found]
    return Signals(Shape("", names, (None,) * len(names)), columns, rows.lines[kept])


def _warn_of_widths(table: Table, empty: list[str]) -> None:
    width = max(map(len, table.sample()))
    if width < len(table.names) and table.names[-1] in empty:
        table.text.warn(
            f"the header has {len(table.names)} names, but the rows have {width} values. Names "
            f"were assigned left to right, leaving out {listed(empty)}, and may be misassigned",
            table.line,
        )
    elif empty:
        table.text.warn(f"left out what has no values: {listed(empty)}", table.line)
