"""Check every property of a smoother, built in or your own. The exit status is 1 if one fails."""

import argparse
from typing import Any

from .._base.precisions import PRECISIONS
from .._smoothers.resolve import resolve
from .._smoothers.smoother import AnySmoother
from . import parsing, smoothers
from .results import format_table

_RANGES = {
    "smooth_time": "seconds (default: 0.02:2, and 0.1:2 to compare frame rates)",
    "max_speed": "units a second, or inf (default: with and without a limit)",
    "speed": "of a moving target (default: in proportion to the scale)",
    "fps": "frames a second (default: 20:240)",
}

USAGE = "SMOOTHER [options]"
SUMMARY = "find the faults of a smoother, built in or your own"
EXAMPLES = f"""\
{smoothers.LISTING}

examples:
  smoothdamp check unity
  smoothdamp check camera.py:smooth_damp --smooth-time 0.1:0.5 --fps 30:144
  smoothdamp check camera.py:smooth_damp --period 360 --precision float64
"""


def _number_or_range(text: str) -> float | tuple[float, float]:
    low, colon, high = text.partition(":")
    try:
        return (float(low), float(high)) if colon else float(low)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or LOW:HIGH") from None


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("smoother", metavar="SMOOTHER", help="see below")
    smoothers.add_options(parser)
    add = parser.add_argument_group("what to try").add_argument
    for name, described in _RANGES.items():
        add(parsing.option(name), type=_number_or_range, metavar="N[:N]", help=described)
    add("--scale", type=float, metavar="N", help="the size of positions (default: 10)")
    add("--period", type=float, metavar="N", help="a full turn, such as 360, to check angles")
    add("--precision", metavar="NAME", help=f"{', '.join(PRECISIONS)} (default: float32)")
    add("--seed", type=int, metavar="N", help="chooses the cases (default: 0)")


def _verdicts(smoother: AnySmoother, check_options: dict[str, Any]) -> tuple[str, list[str]]:
    """The table, and the message of each failure."""
    from ..testing._asserts import CHECKS, NotApplicable

    rows, failures = [["property", "result"]], []
    for name, check in CHECKS.items():
        verdict = "pass"
        try:
            check(smoother, **check_options)
        except NotApplicable:
            verdict = "n/a"
        except AssertionError as failure:
            verdict = "FAIL"
            failures.append(str(failure))
        rows.append([name, verdict])
    return format_table(rows, "<<"), failures


def run(options: argparse.Namespace) -> int:
    check_options = parsing.chosen(options, *_RANGES, "scale", "period", "precision", "seed")
    smoother = smoothers.read_one([options.smoother], options)
    table, failures = _verdicts(resolve(smoother).source, check_options)
    print(table, *failures, sep="\n\n")
    return 1 if failures else 0
