"""Play one run, sum it up, draw it, and on request write every frame to a CSV file."""

import argparse
from pathlib import Path

import smoothdamp as sd

from . import files, frames, parsing, scenario

_FPS = "60"
_LINES = ("distance", "velocity", "input", "position", "target", "gap")

USAGE = "[SMOOTHER] [options]"
SUMMARY = "draw one run, frame by frame"
EXAMPLES = f"""\
{parsing.listing("smoothers", sd.smoothers())}
  (default: unity)

examples:
  smoothdamp trace --dt 0.01667 --inspect 80
  smoothdamp trace moving_target --neutral 0 --duration 3 --csv frames.csv
  smoothdamp trace --target 'Sine(1)' --smooth-time 0.05 --timing unsteady --seed 3 --lines gap
"""


def _frame_or_time(text: str) -> float:
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text.removesuffix("s"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a frame (80) or a time (1.3s)") from None


def add_options(parser: argparse.ArgumentParser) -> None:
    scenario.add_options(parser, _FPS, several=False)
    add = parser.add_argument_group("results").add_argument
    add("--seed", type=int, default=0, metavar="N", help="of a random timing (default: 0)")
    add("--inspect", type=_frame_or_time, metavar="AT", help="a frame (80) or time (1.3s) to print")
    described = f"which to draw, of {', '.join(_LINES)} (default: all but gap)"
    add("--lines", nargs="+", choices=_LINES, default=_LINES[:-1], metavar="NAME", help=described)
    add("--png", type=Path, default=Path("trace.png"), metavar="FILE", help="(default: trace.png)")
    add("--csv", type=Path, metavar="FILE", help="write a row for each frame")


def run(options: argparse.Namespace) -> int:
    files.check_destinations(options.capture or [], png=options.png, csv=options.csv)
    entries, _ = scenario.read(options, _FPS)
    entries["smoother"] = scenario.smoother_names(options, ["unity"])
    for name, given in entries.items():
        if len(given) > 1:
            raise ValueError(f"a trace has one {name}, not {len(given)}: use sweep to try several")
    trace = sd.simulate(**{name: given[0] for name, given in entries.items()}, seed=options.seed)

    report = [*frames.capture_summaries(entries), repr(trace)]
    if options.inspect is not None:
        report.append(repr(trace.inspect(options.inspect)))
    saved = []
    if options.csv:
        files.write_csv(trace.to_dataframe().reset_index(), options.csv)
        saved.append(f"Saved every frame to {options.csv.absolute()}")
    files.draw_off_screen()
    switches = {name: name in options.lines for name in _LINES}
    files.write_png(trace.plot(**switches, inspect=options.inspect), options.png)
    saved.append(f"Saved the picture to {options.png.absolute()}")
    print(*report, "\n".join(saved), sep="\n\n")
    return 0
