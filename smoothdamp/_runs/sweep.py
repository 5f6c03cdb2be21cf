"""Many runs, each reduced to a few metrics."""

import contextlib
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from numpy.typing import NDArray

from .._base import checks
from .._grid import workers
from .._grid.coordinates import coordinates
from .._grid.progress import Progress
from .._smoothers.smoother import AnySmoother
from ..inputs import KeyCycle
from ..timing import Timing
from .jobs import plan
from .metrics import METRICS, read_metrics
from .settings import NAMES, Signal, read_settings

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
    arguments = {name: value for name, value in locals().items() if name in NAMES}
    names = read_metrics(metrics)
    tolerance = checks.number("tolerance", tolerance, checks.NOT_NEGATIVE)
    threads = _thread_count(threads, executor)
    progress = None if progress is None else checks.flag("progress", progress)
    settings = read_settings(arguments)
    jobs = plan(settings)
    labels = coordinates(settings, jobs)

    sizes = {name: len(setting.entries) for name, setting in settings.items()}
    results = workers.empty_results(tuple(sizes.values()), names)
    if executor is None:
        parts = workers.play_locally(jobs, tolerance, results, threads)
    else:
        for entry in settings["smoother"].entries:
            entry.check_executor()
        parts = workers.play_on(_as_executor(executor), jobs, tolerance, results)
    frames = sum(job.frames for job in jobs)
    bar = Progress(math.prod(sizes.values()), progress)
    with contextlib.closing(bar), contextlib.closing(parts):
        bar.advance(0)
        for part in parts:
            bar.advance(part.frames / frames)

    import xarray as xr

    swept = {name: size for name, size in sizes.items() if settings[name].swept}
    variables = {
        name: (tuple(swept), values.reshape(tuple(swept.values())), _attributes(name, tolerance))
        for name, values in results.items()
    }
    return xr.Dataset(variables, labels)


def _thread_count(threads: object, executor: object) -> int:
    if threads is None:
        return workers.usable_cores()
    if executor is not None:
        raise ValueError("threads cannot be combined with executor, which has its own workers")
    return checks.integer("threads", threads, 1, 4096)


def _as_executor(executor: Any) -> Any:
    if hasattr(executor, "get_executor"):  # a Dask client
        return executor.get_executor(pure=False)
    if isinstance(executor, type) or not hasattr(executor, "submit"):
        raise TypeError(
            "executor must be a concurrent.futures executor or a Dask client, "
            f"not {checks.show(executor)}"
        )
    return executor


def _attributes(metric: str, tolerance: float) -> dict[str, Any]:
    described = {"long_name": METRICS[metric].long_name, "units": METRICS[metric].units}
    return described | {"tolerance": tolerance} if metric == "settle_time" else described
