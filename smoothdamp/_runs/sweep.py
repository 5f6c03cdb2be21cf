"""Many runs, each reduced to a few metrics."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._base import checks
from .._grid.arguments import Setting
from .._grid.coordinates import Coordinate, coordinate, coordinates
from .._grid.dataset import run_grid
from .._grid.workers import Workers
from .._smoothers.smoother import AnySmoother
from ..inputs import KeyCycle
from ..timing import Timing
from .jobs import plan
from .metrics import METRICS, read_metrics
from .parameters import Signal
from .settings import PARAMETERS, default_durations, default_position, read_run_settings

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import xarray as xr

_T = TypeVar("_T")
OneOrMany: TypeAlias = _T | Sequence[_T] | NDArray[Any]


def sweep(
    smoother: OneOrMany[AnySmoother] = "unity",
    *,
    input: OneOrMany[Signal | KeyCycle] | None = None,
    targeting: OneOrMany[str] | None = None,
    speed: OneOrMany[float] | None = None,
    target: OneOrMany[Signal] | None = None,
    dt: OneOrMany[float | Timing] = 1 / 60,
    duration: OneOrMany[float | None] = None,
    smooth_time: OneOrMany[float] = 1.0,
    max_speed: OneOrMany[float] = math.inf,
    position: OneOrMany[float | None] = None,
    velocity: OneOrMany[float] = 0.0,
    period: OneOrMany[float | None] = None,
    precision: OneOrMany[str] = "float32",
    seed: OneOrMany[int] = 0,
    metrics: str | Sequence[str] | None = None,
    tolerance: float = 0.01,
    threads: int | None = None,
    executor: "Executor | None" = None,
    progress: bool | None = None,
) -> "xr.Dataset":
    """Measure a run for every combination of the settings.

    It takes the arguments of `simulate`. Each one given as a list, range or array becomes a
    dimension. A cell is the very run that `simulate` gives, and `replay` brings it back.

    Parameters
    ----------
    metrics
        By default ``overshoot_up``, ``overshoot_down``, ``stop_count``, ``peak_speed`` and
        ``final_position``. There are also ``peak_screen_speed``, ``final_gap``, ``max_gap``,
        ``rms_gap``, ``settle_time`` and ``jitter``.
    tolerance
        How near its target a run must stay to count as settled.
    threads
        How many threads to use; by default, one for each core.
    executor
        A `concurrent.futures.Executor` or a Dask client to do the work instead.
    progress
        True or False to show or hide a progress bar. By default, long work in a terminal or
        notebook has one.

    Returns
    -------
    xarray.Dataset
        A variable for each metric. Settings that were not swept are scalar coordinates.
    """
    arguments = {name: value for name, value in locals().items() if name in PARAMETERS}
    chosen = {name: METRICS[name] for name in read_metrics(metrics)}
    tolerance = checks.number("tolerance", tolerance, checks.NOT_NEGATIVE)
    workers = Workers(threads, executor)
    settings = read_run_settings(arguments, bytes_per_run=8 * len(chosen))
    workers.check_smoothers(settings["smoother"].entries)
    jobs = plan(settings, tolerance)
    result = run_grid(settings, jobs, chosen, _coordinates(settings), workers, progress)
    if "settle_time" in chosen:
        result["settle_time"].attrs["tolerance"] = tolerance
    return result


def _coordinates(settings: dict[str, Setting]) -> dict[str, Coordinate]:
    """Those of the settings, and what `replay` must know of the settings that were left out."""
    found = coordinates(settings)
    signal = "target" if "target" in settings else "input"
    entries = settings[signal].entries
    targets = entries if signal == "target" and isinstance(entries, list) else [None]
    positions = np.array([default_position(target) for target in targets])
    for name, values in {"duration": default_durations(entries), "position": positions}.items():
        if name not in found:
            same = (values == values[0]).all()
            found[name] = coordinate(name, values, along=None if same else signal)
            found[name].attrs["default_for"] = signal
    if "period" in found:  # a cell that lost it would look like one that never had it
        for name in settings:
            found[name].attrs["replay_needs"] = "period"
    return found
