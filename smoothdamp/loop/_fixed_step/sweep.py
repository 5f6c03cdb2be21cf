"""Many runs of a camera behind a rigid body."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._base import checks
from ..._grid.progress import Progress
from .._clock import measure, run_clock
from .arguments import NAMES, read_grid
from .measures import METRICS, metrics_of
from .simulate import DEFAULT_CLOCK
from .vectorised import play

if TYPE_CHECKING:
    import xarray as xr

# Runs that share frame times, and then a clock, are played in a row.
_TIMING = ("dt", "duration", "seed")
_CLOCK = ("fixed_dt", "clock")
_REST = tuple(name for name in NAMES if name not in _TIMING + _CLOCK)


def sweep(
    *,
    dt: Any = 1 / 60,
    duration: Any = 4.0,
    fixed_dt: Any = 0.02,
    interpolation: Any = "none",
    motion: Any = None,
    seed: Any = 0,
    clock: Any = DEFAULT_CLOCK,
    smoother: Any = "unity",
    smooth_time: Any = 0.2,
    max_speed: Any = math.inf,
    camera_loop: Any = "frame",
    precision: Any = "float32",
    progress: bool | None = None,
) -> "xr.Dataset":
    """Run `loop.simulate` for every combination of the arguments that are lists.

    Parameters
    ----------
    dt, duration, fixed_dt, interpolation, motion, seed, clock
        As in `loop.simulate`. Each list, range or array becomes a dimension of that name.
    smoother, smooth_time, max_speed, camera_loop, precision
        Likewise, for the camera.
    progress
        True or False to show or hide a progress bar. By default, long work in a terminal or
        notebook has one.

    Returns
    -------
    xarray.Dataset
        ``jitter``, ``latency``, ``peak_error``, ``screen_jitter``, ``camera_jitter``, ``no_step``,
        ``several_steps`` and ``lost_time``, as `loop.simulate` gives them. The coordinates are as
        in `sd.sweep`, and ``physics_rate`` is 1 / ``fixed_dt``.
    """
    arguments = {name: value for name, value in locals().items() if name in NAMES}
    progress = None if progress is None else checks.flag("progress", progress)
    grid = read_grid(arguments)
    order = _TIMING + _CLOCK + _REST
    runs = math.prod(map(len, grid.entries.values()))
    results = {name: np.empty(runs, metric.dtype) for name, metric in METRICS.items()}
    with contextlib.closing(Progress(runs, progress)) as bar:
        for index, metrics in enumerate(_play_all(grid.entries)):
            for name, value in metrics.items():
                results[name][index] = value
            bar.advance(1 / runs)

    import xarray as xr

    dims = [name for name in order if name in grid.swept]
    shape = [len(grid.entries[name]) for name in dims]
    variables = {
        name: (dims, results[name].reshape(shape), {"long_name": long_name, "units": units})
        for name, (long_name, units, _) in METRICS.items()
    }
    return xr.Dataset(variables, grid.labels).transpose(*grid.swept)


def _play_all(entries: dict[str, list[Any]]) -> Iterator[dict[str, float]]:
    def combinations(names: tuple[str, ...]) -> Iterator[dict[str, Any]]:
        for values in itertools.product(*(entries[name] for name in names)):
            yield dict(zip(names, values, strict=True))

    for timing in combinations(_TIMING):
        measured = measure(**timing)
        for clock in combinations(_CLOCK):
            frames = run_clock(measured, **clock)
            for rest in combinations(_REST):
                yield metrics_of(play(frames, timing | clock | rest))
