"""Play a scenario at many frame rates, say where each smoother overshoots, and draw it.

By default a player holds a key for a second, lets go, and does the same the other way.
An option that takes N takes several too, or a range FIRST:LAST[:STEP]; every combination is run.
"""

import argparse
import functools
from typing import TYPE_CHECKING, Any

import smoothdamp as sd

from .._base import checks
from .._runs.metrics import DEFAULT_METRICS, METRICS, read_metrics
from . import files, parsing, scenario, smoothers
from .results import format_table, save_and_print, where

if TYPE_CHECKING:
    import xarray as xr

_SMOOTHERS = ["gems", "unity", "zero_check", "moving_target"]
_FPS = "20:240"
_DIRECTIONS = {"overshoot_up": "up", "overshoot_down": "down"}

USAGE = "[SMOOTHER ...] [options]"
SUMMARY = "measure smoothers across frame rates and timings"
EXAMPLES = f"""\
{smoothers.LISTING}
  (default: {", ".join(_SMOOTHERS)})

{parsing.listing("metrics", METRICS)}

examples:
  smoothdamp sweep
  smoothdamp sweep unity --fps 30:144:0.1 --precision mono --csv runs.csv
  smoothdamp sweep zero_check --neutral 0:0.5:0.01 --duration 3
  smoothdamp sweep --timing unsteady --seeds 100 --png unsteady.png
  smoothdamp sweep unity gems --target 'Sine(0.5)' --smooth-time 0.1 --metric rms_gap
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    scenario.add_options(parser, _FPS, several=True)
    results = parser.add_argument_group("results")
    add = results.add_argument
    add("--seeds", type=int, metavar="N", help="runs of each random timing (default: 20)")
    add("--metric", nargs="+", metavar="NAME", help="what to draw (default: both overshoots)")
    described = "the overshoot that counts (default: over 0.01)"
    add("--threshold", type=float, default=0.01, metavar="N", help=described)
    files.add_options(results, "sweep.png", row="run")
    add("--threads", type=int, metavar="N", help="(default: one for each core)")


def run(options: argparse.Namespace) -> int:
    files.check_destinations(scenario.files_read(options), png=options.png, csv=options.csv)
    threshold = checks.number("--threshold", options.threshold, checks.NOT_NEGATIVE)
    drawn = read_metrics(options.metric or list(_DIRECTIONS))
    entries, rates = scenario.read(options, _FPS)
    result = _measure(options, entries, rates, drawn)

    tables = [_overshoot_table(result, threshold)]
    tables += [_range_table(result[name]) for name in drawn if name not in _DIRECTIONS]
    draw = functools.partial(sd.plot.sweep, result, drawn)
    save_and_print(options, entries["dt"], tables, result, draw, row="run")
    return 0


def _measure(
    options: argparse.Namespace,
    entries: dict[str, list[Any]],
    rates: list[float],
    drawn: tuple[str, ...],
) -> "xr.Dataset":
    settings = parsing.unwrap_single(entries)
    settings["dt"] = entries["dt"]  # a dimension even for one rate
    if any(isinstance(dt, sd.timing.Unsteady | sd.timing.VSync) for dt in entries["dt"]):
        seeds = 20 if options.seeds is None else options.seeds
        settings["seed"] = range(checks.integer("--seeds", seeds, 1, checks.MAX_RUNS))
    elif options.seeds is not None:
        raise ValueError("--seeds needs a random timing: --timing unsteady or --timing vsync")
    result = sd.sweep(
        smoothers.read(scenario.smoother_words(options) or _SMOOTHERS, options),
        metrics=[*DEFAULT_METRICS, *drawn],
        threads=options.threads,
        **settings,
    )
    return result.assign_coords(fps=("dt", rates, {"units": "fps"})) if rates else result


def _percentage(counted: "xr.DataArray") -> str:
    """Never rounds a rare case to 0%, or a rare exception to 100%."""
    fraction = float(counted.mean())
    if 0 < fraction < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= fraction < 1 else f"{fraction:.0%}"


def _overshoot_table(result: "xr.Dataset", threshold: float) -> str:
    rows: list[tuple[str, ...]] = [("smoother", "overshoots up", "overshoots down", "worst case")]
    for name in result.smoother.values:
        runs = result.sel(smoother=name)
        overshoots = [runs[metric].fillna(0) for metric in _DIRECTIONS]
        worst = max(overshoots, key=lambda values: float(values.max()))
        cell = worst.isel(worst.argmax(...))
        case = f"{float(cell):.4g} {_DIRECTIONS[str(worst.name)]}{where(worst, cell)}"
        case = case if cell > 0 else "none"
        if broken := int(runs.overshoot_up.isnull().sum()):
            case += f"; NaN in {broken:,} runs"
        rows.append((name, *(_percentage(values > threshold) for values in overshoots), case))

    count = result.overshoot_up.size // result.sizes["smoother"]
    what = "frame rate" if count == result.sizes["dt"] and "fps" in result.coords else "run"
    heading = f"Share of {count:,} {what}{'s' * (count > 1)}"
    if "fps" in result.coords and result.fps.notnull().all() and result.sizes["dt"] > 1:
        heading += f" from {float(result.fps.min()):g} to {float(result.fps.max()):g} fps"
    return f"{heading} that overshoot by more than {threshold:g}:\n\n{format_table(rows, '<>><')}"


def _range_table(metric: "xr.DataArray") -> str:
    rows = [(str(metric.name), "least", "most")]
    for name in metric.smoother.values:
        values = metric.sel(smoother=name)
        if values.isnull().all():
            rows.append((name, "NaN", "NaN"))
            continue
        cells = (values.isel(pick(...)) for pick in (values.argmin, values.argmax))
        least, most = (f"{float(cell):.4g}{where(values, cell)}" for cell in cells)
        rows.append((name, least, most))
    return format_table(rows, "<<<")
