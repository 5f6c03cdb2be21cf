"""Plays a sweep's jobs: here, on threads, or on the caller's executor."""

import functools
import itertools
import math
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent import futures
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._runs.jobs import Job, Offsets
from .._runs.metrics import METRICS

Results = dict[str, NDArray[Any]]
FinishedParts = Generator[Job, None, None]

# In frames. A part is worth a thread's while, and short enough to keep a progress bar moving.
_PYTHON_PART, _SMALLEST_PART, _THRIFTY_PART, _LARGEST_PART = 2e5, 2e6, 1.5e7, 1e8
_PARTS_IN_FLIGHT = 256  # on an executor, whose size we cannot ask


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def empty_results(shape: tuple[int, ...], metrics: Iterable[str]) -> Results:
    return {name: np.empty(shape, METRICS[name].dtype) for name in metrics}


def play_locally(
    jobs: list[Job], tolerance: float, results: Results, threads: int
) -> FinishedParts:
    """Fills `results` in place, and yields each part of the work once it is done."""
    # Python code gains nothing from threads, and hears Ctrl-C only on this one.
    here = [job for job in jobs if job.calls_python]
    jobs = [job for job in jobs if not job.calls_python]
    frames = sum(job.frames for job in jobs)
    shared = threads > 1 and frames >= 2 * _SMALLEST_PART
    for part in itertools.chain(
        _parts(here, _PYTHON_PART), _parts([] if shared else jobs, _LARGEST_PART)
    ):
        _play(part, tolerance, results, _positions(part))
        yield part
    if shared:
        # Many parts keep the threads level, but each costs some Python, which threads cannot share.
        most_frames = np.clip(_THRIFTY_PART, frames / (8 * threads), frames / (2 * threads))
        most_frames = np.clip(most_frames, _SMALLEST_PART, _LARGEST_PART)
        yield from _play_on_threads(_parts(jobs, most_frames), tolerance, results, threads)


def _play_on_threads(
    parts: Iterator[Job], tolerance: float, results: Results, threads: int
) -> FinishedParts:
    stopping = threading.Event()

    def poll() -> None:
        if stopping.is_set():
            raise futures.CancelledError

    def play(part: Job) -> None:
        _play(part, tolerance, results, _positions(part), poll)

    with futures.ThreadPoolExecutor(threads, "smoothdamp") as pool:
        try:
            yield from (part for part, _ in _as_completed(pool, play, parts, 2 * threads))
        finally:
            stopping.set()


def play_on(executor: Any, jobs: list[Job], tolerance: float, results: Results) -> FinishedParts:
    """As `play_locally`, but each part comes back as a box of results."""
    frames = sum(job.frames for job in jobs)
    smallest = _PYTHON_PART if any(job.calls_python for job in jobs) else _SMALLEST_PART
    parts = _parts(jobs, np.clip(frames / _PARTS_IN_FLIGHT, smallest, 10 * _LARGEST_PART))
    play = functools.partial(play_apart, tolerance=tolerance, metrics=tuple(results))
    for part, box in _as_completed(executor, play, parts, _PARTS_IN_FLIGHT):
        cells = np.ix_(*_positions(part))
        for name, values in box.items():
            results[name][cells] = values
        yield part


def play_apart(job: Job, tolerance: float, metrics: tuple[str, ...]) -> Results:
    box = empty_results(job.shape, metrics)
    _play(job, tolerance, box, [np.arange(size) for size in job.shape])
    return box


def _parts(jobs: list[Job], most_frames: float) -> Iterator[Job]:
    return (part for job in jobs for part in job.split(most_frames))


def _positions(job: Job) -> list[NDArray[np.intp]]:
    return [group.positions for group in job.groups.values()]


@np.errstate(all="ignore")  # as in simulate
def _play(
    job: Job,
    tolerance: float,
    results: Results,
    positions: list[NDArray[np.intp]],
    poll: Callable[[], None] | None = None,
) -> None:
    shape = next(iter(results.values())).shape
    offsets: Offsets = {
        name: positions[axis] * math.prod(shape[axis + 1 :]) for axis, name in enumerate(job.groups)
    }
    metrics = tuple(results[name].reshape(-1) if name in results else None for name in METRICS)
    schedules, followers = job.schedules(offsets), job.followers(offsets)
    with job.scenario(many_runs=True) as scenario:
        _core.sweep(scenario, schedules, followers, tolerance, metrics, poll)


def _as_completed(
    executor: futures.Executor, play: Callable[[Job], Any], parts: Iterator[Job], in_flight: int
) -> Iterator[tuple[Job, Any]]:
    """Submits parts only as others finish, so that memory does not grow with their number."""
    pending: dict[futures.Future[Any], Job] = {}
    try:
        while True:
            for part in itertools.islice(parts, in_flight - len(pending)):
                pending[executor.submit(play, part)] = part
            if not pending:
                return
            # On Windows, a wait without a timeout does not hear Ctrl-C.
            done, _ = futures.wait(pending, timeout=0.1, return_when=futures.FIRST_COMPLETED)
            for future in done:
                yield pending.pop(future), future.result()
    finally:
        for future in pending:
            future.cancel()
