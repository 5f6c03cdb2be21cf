"""The options that give frame times: rates with a timing, dts, or captures."""

import argparse
from collections.abc import Callable
from typing import Any

from .. import timing
from .._base import checks
from .._files.capture import read_frame_times
from .._files.frames import UNITS
from .parsing import given, numbers, option, refuse_together, repeatable, spelled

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


def add_options(parser: argparse.ArgumentParser, default_fps: str, several: bool) -> None:
    many, numeric = repeatable(several), repeatable(several, type=numbers, metavar="N")
    frames = parser.add_argument_group("frame times")
    frames.add_argument("--fps", help=f"frames a second (default: {default_fps})", **numeric)
    frames.add_argument("--timing", choices=_TIMINGS, help="at those rates (default: steady)")
    for kind, (_, shaping) in _TIMINGS.items():
        for name, default in shaping.items():
            described = f"{kind}: {_TIMING_HELP[name]} (default: {default:g})"
            frames.add_argument(option(name), type=float, metavar="N", help=described)
    example = "'Unsteady(0.01, 0.02)'"
    described = f"instead of rates: seconds, or a timing such as {example}"
    frames.add_argument("--dt", type=spelled(example), help=described, **many)
    described = "instead of rates: a game's frame times, from PresentMon, MangoHud or the like"
    frames.add_argument("--capture", metavar="FILE", help=described, **many)
    for name, described in _CAPTURE.items():
        frames.add_argument(option(name), metavar="NAME", help=f"capture: {described}")


def read(options: argparse.Namespace, default_fps: str) -> tuple[dict[str, list[Any]], list[float]]:
    """The entries for `dt`, and the frame rate that each stands for, if it was given as one."""
    settings = given(options, "dt")
    used = [name for name in ("fps", "timing", *_TIMING_HELP) if getattr(options, name) is not None]
    choices = {name: getattr(options, name) for name in _CAPTURE}
    if options.capture:
        refuse_together(["capture"], used + ["dt"] * ("dt" in settings))
        return settings | {"dt": [read_frame_times(p, **choices) for p in options.capture]}, []
    if stray := [name for name in choices if choices[name] is not None]:
        raise ValueError(f"{option(stray[0])} needs --capture")
    if "dt" in settings:
        refuse_together(["dt"], used)
        return settings, []
    make, defaults = _TIMINGS[options.timing or "steady"]
    for kind, (_, shaping) in _TIMINGS.items():
        if stray := [name for name in used if name in shaping and name not in defaults]:
            raise ValueError(f"{option(stray[0])} needs --timing {kind}")
    shape = defaults | {name: getattr(options, name) for name in defaults if name in used}
    if "spread" in shape:
        checks.number("--spread", shape["spread"], checks.Bounds("from 0 to 0.99", 0, 0.99))
    rates = given(options, "fps").get("fps") or numbers(default_fps)
    settings["dt"] = [make(checks.number("--fps", fps, checks.RATE), **shape) for fps in rates]
    return settings, rates


def capture_summaries(entries: dict[str, list[Any]]) -> list[str]:
    return [repr(dt.summary()) for dt in entries["dt"] if getattr(dt, "source", None)]
