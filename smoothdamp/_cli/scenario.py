"""The options that describe runs, and their translation into the library's arguments."""

import argparse
import decimal
import itertools
import math
import textwrap
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from .. import _checks, inputs, timing
from .._catalog import PRECISIONS
from .._files.capture import read_frame_times
from .._files.frames import UNITS
from .._labels import value_of

_LONGEST_RANGE = 1_000_000

_NUMBERS = {
    "smooth_time": "seconds (default: 1)",
    "max_speed": "units a second (default: no limit)",
    "speed": "what the input is multiplied by (default: 2)",
    "duration": "seconds (default: one key cycle, or else 4)",
    "position": "at the start (default: 0)",
    "velocity": "at the start (default: 0)",
    "period": "a full turn, such as 360, to smooth an angle",
}
_KEYS = {
    "positive": "seconds for which the first key is held (default: 1)",
    "negative": "seconds for which the opposite key is held (default: 1)",
    "neutral": "seconds between the keys (default: 1)",
    "change_velocity": "how fast the input moves, per second (default: 3)",
}
# Each timing at a frame rate, and the options that shape it, with their defaults.
_TIMINGS: dict[str, tuple[Callable[..., float | timing.Timing], dict[str, float]]] = {
    "steady": (lambda fps: 1 / fps, {}),
    "unsteady": (
        lambda fps, spread: timing.Unsteady((1 - spread) / fps, (1 + spread) / fps),
        {"spread": 0.25},
    ),
    "hitch": (
        lambda fps, every, length: timing.Hitch(1 / fps, every, length),
        {"every": 1.0, "length": 0.1},
    ),
    "vsync": (timing.VSync, {"miss": 0.05}),
}
_TIMING_HELP = {
    "spread": "the share by which a frame may be shorter or longer",
    "every": "seconds between long frames",
    "length": "seconds in a long frame",
    "miss": "the share of frames that miss a refresh",
}
_CAPTURE = {
    "process": "the process's name or id, or the run (default: the longest stream)",
    "column": "the column of frame times (default: the tool's own)",
    "unit": f"that column's unit: {', '.join(UNITS)}",
}


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def listing(title: str, names: Iterable[str]) -> str:
    return textwrap.fill(f"{title}: {', '.join(names)}", 80, subsequent_indent="  ")


def numbers(text: str) -> list[float]:
    """One number, a fraction, a list with commas, or FIRST:LAST[:STEP] with both ends."""
    try:
        return [number for part in text.split(",") for number in _number_or_range(part)]
    except (ValueError, ArithmeticError):
        raise argparse.ArgumentTypeError(
            f"{_checks.show(text)} is not a number, or a range such as 20:240 or 0.1:1:0.1"
        ) from None


def _number_or_range(text: str) -> list[float]:
    if ":" not in text:
        top, _, bottom = text.partition("/")
        return [float(top) / float(bottom or 1)]
    # Exact, so that 0.1:0.3:0.1 ends on 0.3.
    first, last, step = (
        Fraction(decimal.Decimal(repr(float(part))))
        for part in (text if text.count(":") > 1 else f"{text}:1").split(":")
    )
    if step <= 0 or last < first:
        raise argparse.ArgumentTypeError(f"the range {text} must rise, by a step above 0")
    if (count := (last - first) // step + 1) > _LONGEST_RANGE:
        raise argparse.ArgumentTypeError(
            f"the range {text} has {count:,} entries; the limit is {_LONGEST_RANGE:,}"
        )
    return [float(first + i * step) for i in range(count)]


def _spelled(example: str) -> Callable[[str], list[Any]]:
    """Reads numbers, or an input or timing as Python spells it."""

    def parse(text: str) -> list[Any]:
        if not text[:1].isalpha() or text in ("inf", "nan"):
            return numbers(text)
        try:
            return [value_of(text)]
        except LookupError as error:
            raise argparse.ArgumentTypeError(
                f"{_checks.show(text)} is not a number or a value such as {example}"
                + (f": {error.__cause__}" if error.__cause__ else "")
            ) from None

    return parse


def add_options(parser: argparse.ArgumentParser, default_fps: str, several: bool) -> None:
    many: dict[str, Any] = {"nargs": "+", "action": "extend"} if several else {"action": "append"}
    numeric: dict[str, Any] = many | {"type": numbers, "metavar": "N"}
    parser.add_argument("smoothers", nargs="*", metavar="SMOOTHER", help="see below")
    parser.add_argument(
        "--smoother", "--smoothers", metavar="NAME", help="the same, as an option", **many
    )

    frames = parser.add_argument_group("frame times")
    frames.add_argument("--fps", help=f"frames a second (default: {default_fps})", **numeric)
    frames.add_argument("--timing", choices=_TIMINGS, help="at those rates (default: steady)")
    for kind, (_, shaping) in _TIMINGS.items():
        for name, default in shaping.items():
            described = f"{kind}: {_TIMING_HELP[name]} (default: {default:g})"
            frames.add_argument(_option(name), type=float, metavar="N", help=described)
    example = "'Unsteady(0.01, 0.02)'"
    described = f"instead of rates: seconds, or a timing such as {example}"
    frames.add_argument("--dt", type=_spelled(example), help=described, **many)
    described = "instead of rates: a game's frame times, from PresentMon, MangoHud or the like"
    frames.add_argument("--capture", metavar="FILE", help=described, **many)
    for name, described in _CAPTURE.items():
        frames.add_argument(_option(name), metavar="NAME", help=f"capture: {described}")

    motion = parser.add_argument_group("the motion")
    for name, described in _NUMBERS.items():
        motion.add_argument(_option(name), help=described, **numeric)
    motion.add_argument(
        "--precision", metavar="NAME", help=f"{', '.join(PRECISIONS)} (default: float32)", **many
    )

    driver = parser.add_argument_group("what moves the target")
    for name, described in _KEYS.items():
        driver.add_argument(_option(name), help=described, **numeric)
    driver.add_argument("--snap", action="store_true", help="the opposite key zeroes the input")
    signal: dict[str, Any] = many | {"type": _spelled("'Sine(2)' or 'Jump(0.5)'")}
    described = "instead of keys: a number, 'Sine(HZ)' or 'Jump(SECONDS)'"
    driver.add_argument("--input", help=described, **signal)
    driver.add_argument(
        "--targeting", metavar="HOW", help="relative (the default) or absolute", **many
    )
    driver.add_argument("--target", help="instead of any input: the target itself", **signal)


def smoother_names(options: argparse.Namespace, default: list[str]) -> list[str]:
    given = [*options.smoothers, *(options.smoother or [])]
    return [name for names in given for name in names.split(",")] or default


def _given(options: argparse.Namespace, *names: str) -> dict[str, list[Any]]:
    """The entries of each of these options that was used."""
    used = {name: getattr(options, name) for name in names if getattr(options, name) is not None}
    return {
        name: [entry for part in parts for entry in (part if isinstance(part, list) else [part])]
        for name, parts in used.items()
    }


def read(options: argparse.Namespace, default_fps: str) -> tuple[dict[str, list[Any]], list[float]]:
    """The entries for each argument of `sweep`, and the frame rate that each dt stands for."""
    settings = _given(options, *_NUMBERS, "precision", "targeting", "input", "target", "dt")
    keys = _given(options, *_KEYS) | ({"snap": [True]} if options.snap else {})
    if keys:
        _refuse_together(list(keys), [name for name in ("input", "target") if name in settings])
        if (count := math.prod(map(len, keys.values()))) > _LONGEST_RANGE:
            raise ValueError(f"that is {count:,} key cycles; the limit is {_LONGEST_RANGE:,}")
        settings["input"] = [
            inputs.KeyCycle(**dict(zip(keys, combination, strict=True)))
            for combination in itertools.product(*keys.values())
        ]

    used = [name for name in ("fps", "timing", *_TIMING_HELP) if getattr(options, name) is not None]
    choices = {name: getattr(options, name) for name in _CAPTURE}
    if options.capture:
        _refuse_together(["capture"], used + ["dt"] * ("dt" in settings))
        return settings | {"dt": [read_frame_times(p, **choices) for p in options.capture]}, []
    if stray := [name for name in choices if choices[name] is not None]:
        raise ValueError(f"{_option(stray[0])} needs --capture")
    if "dt" in settings:
        _refuse_together(["dt"], used)
        return settings, []
    make, defaults = _TIMINGS[options.timing or "steady"]
    for kind, (_, shaping) in _TIMINGS.items():
        if stray := [name for name in used if name in shaping and name not in defaults]:
            raise ValueError(f"{_option(stray[0])} needs --timing {kind}")
    shape = defaults | {name: getattr(options, name) for name in defaults if name in used}
    if "spread" in shape:
        _checks.number("--spread", shape["spread"], _checks.Bounds("from 0 to 0.99", 0, 0.99))
    rates = _given(options, "fps").get("fps") or numbers(default_fps)
    settings["dt"] = [make(_checks.number("--fps", fps, _checks.RATE), **shape) for fps in rates]
    return settings, rates


def capture_summaries(entries: dict[str, list[Any]]) -> list[str]:
    return [repr(dt.summary()) for dt in entries["dt"] if getattr(dt, "source", None)]


def _refuse_together(these: list[str], those: list[str]) -> None:
    if these and those:
        raise ValueError(f"{_option(these[0])} cannot be combined with {_option(those[0])}")
