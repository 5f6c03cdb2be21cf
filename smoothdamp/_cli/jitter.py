"""Read a log of values against time, and say of each signal whether it jitters and why.

The exit status is 1 if any signal jitters, else 3 if any is inconclusive, else 0.
"""

import argparse
import json
import re
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import smoothdamp as sd

from .._base import checks
from .._base.refusals import is_refusal
from . import files
from .results import format_table

if TYPE_CHECKING:
    import xarray as xr

_MOST_DRAWN = 6
# These are logged beside a motion, and would always seem to jitter.
_NOT_MOTION = re.compile(r"frame(count|number|index|time)?|dt|(unscaled)?delta(time|seconds)?|fps")
_STATUS = {"smooth": 0, "inconclusive": 3}

USAGE = "LOG [options]"
SUMMARY = "find the cause of jitter in a log"
EXAMPLES = """\
examples:
  smoothdamp jitter Player.log
  smoothdamp jitter run.csv --time seconds --signals camera --json
  smoothdamp jitter Player.log --pair car camera
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", type=Path, metavar="LOG", help="labelled lines, an engine's log, or a table")
    add("--time", metavar="NAME", help="the column of times (default: time or t)")
    add("--signals", nargs="+", metavar="NAME", help="which to diagnose (default: all motions)")
    add("--pair", nargs=2, metavar=("LEADER", "FOLLOWER"), help="check that two move together")
    files.add_options(parser, "jitter.png")
    add("--json", action="store_true", help="print the results as JSON")


def _signals(log: "xr.Dataset") -> dict[str, Any]:
    """The log's variables, with name_x, name_y and name_z taken together as name."""
    columns = {str(name): variable.to_numpy() for name, variable in log.data_vars.items()}
    signals = {}
    for name, values in columns.items():
        stem = name[:-2]
        parts = [part for axis in "xyzw" if (part := f"{stem}_{axis}") in columns]
        if name not in parts or len(parts) < 2 or not stem or stem in columns:
            signals[name] = values
        elif stem not in signals:
            signals[stem] = np.column_stack([columns[part] for part in parts])
    return signals


def _motions(names: Collection[str]) -> list[str]:
    """All but frame counters and frame times, unless there is nothing else."""
    skipped = [name for name in names if _NOT_MOTION.fullmatch(re.sub("[ _]", "", name.lower()))]
    if len(skipped) in (0, len(names)):
        return list(names)
    print(f"smoothdamp: left out {', '.join(skipped)}; --signals can name any", file=sys.stderr)
    return [name for name in names if name not in skipped]


def _status(causes: Collection[str]) -> int:
    statuses = {_STATUS.get(cause, 1) for cause in causes}
    return 1 if 1 in statuses else max(statuses)


def _diagnosis_json(found: "sd.jitter.Diagnosis") -> dict[str, Any]:
    """The arrays have an entry for each frame that is out of step."""
    fields = {name: getattr(found, name) for name in ("cause", "fixed_dt", "finding", "advice")}
    arrays = ("time", "time_error", "value_error")
    fields["frames"] = found.frames.tolist()
    return fields | {name: getattr(found, name)[found.frames].tolist() for name in arrays}


def _pairing_json(pairing: "sd.jitter.Pairing") -> dict[str, Any]:
    known = not np.isnan(pairing.lag)
    return {
        "together": pairing.together,
        "frames": pairing.frames.tolist(),
        "lag": pairing.lag if known else None,
        "distance": pairing.distance if known else None,
    }


def run(options: argparse.Namespace) -> int:
    files.check_destinations([options.log], png=options.png)
    log = sd.read_log(options.log, time=options.time)
    time, signals = log["time"].to_numpy(), _signals(log)
    known = signals | {str(name): log[name].to_numpy() for name in log.data_vars}
    names = [*(options.signals or []), *(options.pair or [])] or _motions(signals)
    found = {}
    for name in dict.fromkeys(checks.choice("a signal", name, known) for name in names):
        try:
            found[name] = sd.jitter.diagnose(time, known[name])
        except ValueError as error:
            if not is_refusal(error):
                raise
            raise ValueError(f"{options.log}, signal {name}: {error}") from None

    causes = [diagnosis.cause for diagnosis in found.values()]
    rows = [(name, d.cause, f"{d.finding} {d.advice}") for name, d in found.items()]
    report = [format_table(rows, "<<<")]
    extra = {}
    if options.pair:
        pairing = sd.jitter.compare(time, *(known[name] for name in options.pair))
        causes.append({True: "smooth", None: "inconclusive", False: "apart"}[pairing.together])
        report.append(f"{' and '.join(options.pair)}: {pairing}")
        extra["pair"] = _pairing_json(pairing)

    worst_first = sorted(found, key=lambda name: found[name].cause in _STATUS)[:_MOST_DRAWN]
    drawn = {name: diagnosis for name, diagnosis in found.items() if name in worst_first}
    saved = files.save_picture(lambda: sd.plot.jitter(drawn), options.png)
    if options.json:
        records = {name: _diagnosis_json(diagnosis) for name, diagnosis in found.items()}
        print(json.dumps({"signals": records, **extra, "png": str(options.png.absolute())}))
    else:
        if len(drawn) < len(found):
            saved = saved.replace("picture", f"picture of {len(drawn)} signals", 1)
        print(*report, saved, sep="\n\n")
    return _status(causes)
