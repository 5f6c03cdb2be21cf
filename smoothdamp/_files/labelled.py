"""Lines such as ``time: 0.016 x: 3.2``, picked out from whatever else an engine prints."""

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .._base.structs import Doubles
from . import cells
from .text import Lines, Text, listed

_UNREAL_PREFIX = re.compile(rb"\[\d{4}\.[-\d.:]++\]\[ *+\d++\]")
_CUT_PREFIX = re.compile(r"\[[-\d.:\[\] ]*+")
_NUMBER = re.compile(rf"(?<![\w.])({cells.NUMBER})")
_TIGHT_VECTOR = re.compile(r"\([^()\s]++\)")
_LABEL = re.compile(
    r"(?<![\w.])(?P<name>[^\W\d][\w.]*+(?: ?[(\[][^\W\d]++(?:/\w++)?[)\]])?)"
    r"[\"']?[\s:=,;\"]++(?P<vector>\(\s*+)?$"
)
_GROUP = re.compile(r"(?<![\w.])([^\W\d][\w.]*+)[\s:=({]++X=$")  # Unreal's "pos: X=1 Y=2 Z=3"
_UNIT_AFTER = re.compile(rf" ?({cells.TIME_UNIT})(?![\w:=])(?![\s,;]*$)", re.IGNORECASE)
_LONGEST_LINE = 20_000
_BLOCK = 100_000  # bytes, to stay in the cache
_SAMPLE = 500  # lines


class Shape(NamedTuple):
    """What lines have in common: the words before their first label, and their labels."""

    tag: str
    names: tuple[str, ...]
    units: tuple[str | None, ...]  # printed after the values


class Line(NamedTuple):
    shape: Shape
    between: tuple[str, ...]  # the text around its numbers
    labelled: tuple[int, ...]  # which of the numbers have names
    values: list[str]


class Signals(NamedTuple):
    shape: Shape
    columns: list[Doubles]
    lines: Lines


@functools.lru_cache(maxsize=256)
def _shape(between: tuple[str, ...]) -> tuple[Shape, tuple[int, ...]]:
    names: dict[int, str] = {}
    tag, group, vector, axis = "", "", "", 0
    for i, before in enumerate(between[:-1]):
        if vector and axis < 3 and before.strip() in (",", ";"):
            axis += 1
            names[i] = f"{vector}_{'xyzw'[axis]}"
            continue
        vector, axis = "", 0
        if not (label := _LABEL.search(before)):
            continue
        name, start = label["name"], label.start()
        if opening := _GROUP.search(before):
            group, start = opening[1], opening.start()
        elif name not in ("Y", "Z", "W"):
            group = ""
        if not names:
            tag = " ".join(re.findall(r"[^\W\d]\w*", " ".join([*between[:i], before[:start]])))
        if label["vector"] and between[i + 1].strip() in (",", ";"):
            vector, name = name, f"{name}_x"
        names[i] = f"{group}_{name.lower()}" if group else name
    # A unit is followed by another label or by nothing; in "time 1 s 2", s is a label.
    after = (_UNIT_AFTER.match(between[i + 1] + "." * (i + 2 == len(between))) for i in names)
    units = tuple(cells.unit_in(unit[1]) if unit else None for unit in after)
    return Shape(tag, tuple(names.values()), units), tuple(names)


def _parse(line: str) -> Line:
    line = line[:_LONGEST_LINE]
    if "(" in line and not re.search(r"\d,\d", _TIGHT_VECTOR.sub("", line)):
        line = _TIGHT_VECTOR.sub(lambda vector: vector[0].replace(",", ", "), line)
    parts = _NUMBER.split(line)
    between = tuple(parts[::2])
    shape, labelled = _shape(between)
    return Line(shape, between, labelled, [parts[2 * i + 1] for i in labelled])


def _mentioning(
    lines: Iterable[tuple[int, str]], clock: re.Pattern[str]
) -> Iterable[tuple[int, Line]]:
    for number, line in lines:
        if clock.search(line):
            yield number, _parse(line)


def _is_row(shape: Shape, clock: re.Pattern[str]) -> bool:
    return len(shape.names) > 1 and any(map(clock.fullmatch, shape.names))


def _is_similar(other: Shape, shape: Shape, clock: re.Pattern[str]) -> bool:
    """Whether it is a damaged row or another script's, and not the engine's "Total time: 5 ms"."""
    shared = set(other.names) & set(shape.names)
    if _is_row(other, clock) or not all(map(clock.fullmatch, shared)):
        return True
    return bool(shared) and other.tag == shape.tag


def common_labels(text: Text) -> list[str]:
    """The labels that most lines at the end share, to suggest one as the time."""
    shapes = Counter(_parse(line).shape.names for line in text.last_lines(_SAMPLE))
    return next((list(names) for names, n in shapes.most_common() if len(names) > 1 and n > 1), [])


def read_labelled(text: Text, clock: re.Pattern[str]) -> Signals | None:
    """The lines of the commonest shape that has a label matching `clock`, and a value besides."""
    if _UNREAL_PREFIX.search(text.data):
        text.data = _UNREAL_PREFIX.sub(b"", text.data)
    bulk, rest = _read_in_bulk(text, clock)
    lines: dict[Shape, list[int]] = defaultdict(list)
    values: dict[Shape, list[str]] = defaultdict(list)
    for number, line in _mentioning(rest, clock):
        lines[line.shape].append(number)
        values[line.shape] += line.values
    counts = Counter({shape: len(lines[shape]) for shape in lines if _is_row(shape, clock)})
    if bulk:
        counts[bulk.shape] += len(bulk.lines)
    if not counts or max(counts.values()) < 2:
        return None
    shape = counts.most_common(1)[0][0]
    width, own = len(shape.names), np.array(lines.pop(shape, []), np.intp)
    read = cells.to_numbers(text, [values[shape][i::width] for i in range(width)], own)
    found = Signals(shape, [column.values for column in read], own)
    others = [n for other in lines if _is_similar(other, shape, clock) for n in lines[other]]
    if bulk and bulk.shape == shape:
        found = _merged(bulk, found)
    elif bulk:
        others += bulk.lines.tolist()
    found, cut = _without_cut_line(text, found)
    text.skipped(cut, "that is cut short")
    labels = f"{shape.tag} {listed(shape.names)}".strip()
    text.skipped(sorted({*others} - {*cut}), f"with a time, but not the rest's labels ({labels})")
    return found


def _merged(one: Signals, other: Signals) -> Signals:
    if not len(other.lines):
        return one
    places = np.searchsorted(one.lines, other.lines)
    pairs = zip(one.columns, other.columns, strict=True)
    columns = [np.insert(ours, places, theirs) for ours, theirs in pairs]
    return Signals(one.shape, columns, np.insert(one.lines, places, other.lines))


def _without_cut_line(text: Text, found: Signals) -> tuple[Signals, list[int]]:
    if not text.ends_mid_line:
        return found, []
    number, tail = text.data.count(b"\n"), text.last_lines(_SAMPLE)
    last = _parse(tail[-1])
    earlier = [line for line in map(_parse, tail[:-1]) if line.shape == found.shape]
    if not earlier:
        return found, []
    if found.lines[-1] != number:
        opening = earlier[-1].between[0]
        begun = tail[-1].strip() and opening.startswith(tail[-1][: len(opening)])
        return found, [number] if begun or _CUT_PREFIX.fullmatch(tail[-1]) else []
    endings = {line.between[-1].strip() for line in earlier}
    ending = last.between[-1].strip()
    cut = len(endings) == 1 and ending not in endings
    if cut or (not ending and cells.lost_digits([e.values[-1] for e in earlier], last.values[-1])):
        return Signals(found.shape, [c[:-1] for c in found.columns], found.lines[:-1]), [number]
    return found, []


def _read_in_bulk(
    text: Text, clock: re.Pattern[str]
) -> tuple[Signals | None, Iterable[tuple[int, str]]]:
    """In a long log, the lines that differ in nothing but their numbers; and all the others."""
    everything = ((number, line) for number, (line, _) in enumerate(text.lines(), 1))
    data = text.data
    if len(data) < cells.BULK_BYTES:
        return None, everything
    middle = (line for line, _ in text.lines(data.rfind(b"\n", 0, len(data) // 2) + 1))
    sample = list(itertools.islice(middle, _SAMPLE))
    timed = {
        i: line for i, line in _mentioning(enumerate(sample), clock) if _is_row(line.shape, clock)
    }
    if not timed:
        return None, everything
    between = Counter(line.between for line in timed.values()).most_common(1)[0][0]
    index, model = next((i, line) for i, line in timed.items() if line.between == between)

    digits = b"0123456789.+-eE"
    outline = sample[index].encode().translate(None, digits)
    outlines = data.translate(None, digits)
    count = len(outlines) // (len(outline) + 1)
    body, alike, rest = data, np.ones(count, bool), []
    if outlines != (outline + b"\n") * count:
        alike = np.fromiter(map(outline.__eq__, outlines.split(b"\n")), bool)[:-1]
        raw = np.frombuffer(data, np.uint8)
        chosen = np.repeat(alike, np.diff(np.flatnonzero(raw == ord("\n")), prepend=-1))
        body, rest = raw[chosen].tobytes(), raw[~chosen].tobytes().decode().split("\n")[:-1]
    del outlines
    columns = _columns_between(body, model, int(alike.sum()))
    if columns is None:
        return None, everything
    numbers = (np.flatnonzero(~alike) + 1).tolist()
    return Signals(model.shape, columns, np.flatnonzero(alike) + 1), zip(numbers, rest, strict=True)


def _columns_between(body: bytes, model: Line, count: int) -> list[Doubles] | None:
    """Makes a table of the lines, by turning the text between their numbers into separators."""
    first, *inner, last = (part.encode() for part in model.between)
    swaps = [(b"\n" + first, b"\n", 1), (last + b"\n", b"\n", 1)]
    swaps += [(part, b"\x1f", inner.count(part)) for part in sorted(set(inner), key=len)[::-1]]
    blocks, start = [], 0
    while start < len(body):
        end = body.find(b"\n", start + _BLOCK) + 1 or len(body)
        block = b"\n" + body[start:end]
        for old, new, _ in swaps:
            block = block.replace(old, new)
        blocks.append(block[1:])
        start = end
    removed = count * sum((len(old) - 1) * times for old, _, times in swaps)
    if sum(map(len, blocks)) != len(body) - removed:  # a label differs in a digit, or holds another
        return None
    return cells.in_bulk(b"".join(blocks), "\x1f", len(inner) + 1, model.labelled)
