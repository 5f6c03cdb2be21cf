"""Rows of cells under a header: finding the header, and reading some of the columns."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from . import cells
from .cells import Column
from .text import Lines, Text

_SEPARATORS = "\t;,"
_HEADER_WITHIN = 1000  # lines
_SAMPLE = 200  # rows
# The csv module refuses a field of over 128 KB, unless its limit is raised for the whole process.
_CELL = {
    separator: re.compile(
        rf'(?:^|{separator})(?: *+"((?:[^"]++|"")*+)" *+(?={separator}|$)'
        rf"|( *+{cells.VECTOR.pattern} *+(?={separator}|$)|[^{separator}]*+))"
    )
    for separator in _SEPARATORS
}


def split(line: str, separator: str) -> list[str]:
    """A line's cells, unquoted and trimmed. A stray quote never reaches the next line."""
    if '"' not in line and "(" not in line:
        return [cell.strip() for cell in line.split(separator)]
    # The space gives an empty first cell something to match.
    found = _CELL[separator].findall(" " + line)
    return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in found]


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


class Rows(NamedTuple):
    lines: Lines
    numbers: list[Column]
    words: list[list[str]]
    overlong: Lines  # those with more values than the header has names


class Table:
    """The rows below line number `line`, which start at the offset `start`."""

    def __init__(self, text: Text, names: list[str], separator: str, line: int, start: int) -> None:
        self.text, self.separator, self.line, self.start = text, separator, line, start
        self.names = _trimmed(names) or [""]
        self.end = len(text.data)
        self.rows_grow = False  # past the header, as a profiler meets new counters
        self._keys = [name.casefold() for name in self.names]

    def index(self, name: str) -> int | None:
        """The first column of that name, whatever its case."""
        key = name.strip().casefold()
        return self._keys.index(key) if key in self._keys else None

    def has(self, *names: str) -> bool:
        return all(self.index(name) is not None for name in names)

    def _rows(self, within: int | None = None) -> Iterator[tuple[int, list[str]]]:
        lines = itertools.islice(self.text.lines(self.start), within)
        for number, (line, after) in enumerate(lines, self.line + 1):
            if after > self.end:
                return
            row = _trimmed(split(line, self.separator))
            if row and row != self.names:
                yield number, row

    def sample(self, count: int = _SAMPLE) -> list[list[str]]:
        return [row for _, row in itertools.islice(self._rows(within=100 + 20 * count), count)]

    def _drop_cut_row(self, wanted: Sequence[int]) -> None:
        lines = self.text.last_lines(_SAMPLE, self.start)
        if self.end < len(self.text.data) or len(lines) < 2:
            return
        *earlier, last = (split(line, self.separator) for line in lines)
        earlier = [row for row in earlier if any(row)]
        if not earlier or not any(last):
            return
        usual = len(earlier[-1]) if self.rows_grow else min(len(self.names), *map(len, earlier))
        cut = len(last) < usual
        if not self.text.ends_mid_line:
            cut &= len(earlier) > 1  # one long first row is no measure of the others
        elif (column := len(last) - 1) in wanted:
            above = [row[column] for row in earlier if column < len(row)]
            cut |= cells.lost_digits(above, last[-1])
            cut |= last[-1] in ("", "-") and last[-1] not in above
        if cut:
            self.end = self.text.data.rfind(b"\n", 0, -1) + 1
            self.text.skipped([self.text.data.count(b"\n")], "that is cut short")

    def read(self, numbers: Sequence[int], words: Sequence[int] = ()) -> Rows:
        """These columns of every row that is not empty. A short row's last cells are missing."""
        self._drop_cut_row([*numbers, *words])
        if not words and (rows := self._read_in_bulk(numbers)):
            return rows
        lines, overlong = [], []
        columns: list[list[str]] = [[] for _ in (*numbers, *words)]
        wanted = list(zip(columns, (*numbers, *words), strict=True))
        for line, row in self._rows():
            lines.append(line)
            if len(row) > len(self.names) and not self.rows_grow:
                overlong.append(line)
            for column, index in wanted:
                column.append(row[index] if index < len(row) else "")
        if not lines:
            raise self.text.error("there are no rows below the header", self.line)
        numeric, found = columns[: len(numbers)], np.array(lines, np.intp)
        pointed = any("." in cell for column in numeric for cell in column)
        if self.separator == "," and 2 * len(overlong) > len(lines) and not pointed:
            raise self.text.error(
                f"the row has more values than the header's {len(self.names)} names, as if commas "
                "were both separators and decimal marks. Separate with tabs or semicolons",
                overlong[0],
            )
        converted = cells.to_numbers(self.text, numeric, found)
        return Rows(found, converted, columns[len(numbers) :], np.array(overlong, np.intp))

    def _read_in_bulk(self, wanted: Sequence[int]) -> Rows | None:
        if self.end - self.start < cells.BULK_BYTES:
            return None
        body = self.text.data[self.start : self.end]
        if body.endswith(b"\n\n"):
            body = body.rstrip(b"\n") + b"\n"
        columns = cells.in_bulk(body, self.separator, len(self.names), wanted)
        if columns is None or np.isnan(columns[0]).any():  # an empty row, or one to be counted
            return None
        lines = np.arange(len(columns[0])) + self.line + 1
        readable = np.zeros(len(lines), bool)
        return Rows(lines, [Column(values, readable) for values in columns], [], lines[:0])


def find_table(text: Text, accept: Callable[[Table], bool]) -> Table | None:
    """The table under the first line that is accepted as a header of two or more names."""
    for number, (line, after) in enumerate(itertools.islice(text.lines(), _HEADER_WITHIN), 1):
        splits = {mark: split(line, mark) for mark in _SEPARATORS if mark in line}
        for separator in sorted(splits, key=lambda mark: -len(splits[mark])):
            table = Table(text, splits[separator], separator, number, after)
            if len(table.names) > 1 and accept(table):
                return table
    return None


def heads_numbers(table: Table) -> bool:
    """Whether the line is names, with a row of numbers right below it."""
    if any(map(cells.is_number, table.names)):
        return False
    return any(len(row) > 1 and any(map(cells.is_number, row)) for row in table.sample(1))
