"""Sweeps of `unity` through the default scenario, with the default metrics."""

import functools
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import smoothdamp as sd

from . import array_peers, numba_peers, vector_limit
from .stopwatch import Result, Results, race

DTS = np.linspace(1 / 240, 1 / 20, 1000, dtype=np.float32)
SMOOTH_TIMES = np.linspace(0.05, 2, 256, dtype=np.float32)
NO_LIMIT = np.float32(np.inf)


def frames_in(dts: np.ndarray, followers: int = 1) -> float:
    return float(np.rint(4 / dts).sum(dtype=float) * followers)


def check_metrics(result, peer) -> None:
    """Sums are added in another order; all else must agree to the bit."""
    ours = result.to_dataarray().values.reshape(peer.shape)
    np.testing.assert_allclose(ours[:2], peer[:2], rtol=1e-4)
    np.testing.assert_array_equal(ours[2:], peer[2:])


def sweep_grid(**settings):
    return functools.partial(
        sd.sweep, **{"dt": DTS, "smooth_time": SMOOTH_TIMES, "threads": 1} | settings
    )


def goal(with_avx512: float, without: float) -> str:
    return f"{with_avx512 if sd.backends()[0] == 'avx512' else without:g}"


GRID = "sweep, 1,000 dts x 256 smooth times"
GRID_FRAMES = frames_in(DTS, len(SMOOTH_TIMES))


def grid() -> Results:
    ours = sweep_grid()
    for name, sweep, wanted in (
        ("plain Numba", numba_peers.plain_sweep, goal(20, 12)),
        ("vectorised Numba", numba_peers.best_sweep, goal(1.5, 1.05)),
        ("JAX", array_peers.jax_sweep(), ""),
        ("NumPy", array_peers.numpy_sweep, ""),
    ):
        peer = functools.partial(sweep, DTS, SMOOTH_TIMES, NO_LIMIT)
        check_metrics(ours(), peer())
        yield Result(GRID, name, *race(GRID_FRAMES, ours, peer), wanted)

    sweeping, spinning = race(1, ours, vector_limit.compile_spin())
    yield Result(
        GRID, "the core's limit", sweeping / GRID_FRAMES, spinning / vector_limit.FRAMES_WORTH
    )


def rates() -> Results:
    dts, one = np.linspace(1 / 240, 1 / 20, 20_000, dtype=np.float32), np.ones(1, np.float32)
    ours = functools.partial(sd.sweep, dt=dts, threads=1)
    plain = functools.partial(numba_peers.plain_sweep, dts, one, NO_LIMIT)
    check_metrics(ours(), plain())
    yield Result(
        "sweep, 20,000 dts", "plain Numba", *race(frames_in(dts), ours, plain), goal(10, 7)
    )


def seeds() -> Results:
    timing, numbers = sd.timing.Unsteady(1 / 75, 1 / 50), np.arange(100_000)
    ours = functools.partial(sd.sweep, dt=timing, seed=numbers, threads=1)
    arguments = numbers, timing.low, timing.high, np.float32(1), NO_LIMIT
    plain = functools.partial(numba_peers.plain_seeds, *arguments)
    check_metrics(ours(), plain())
    times = race(len(numbers) * 240, ours, plain)
    yield Result("sweep, 100,000 seeds of Unsteady", "plain Numba", *times, goal(10, 7))


def precisions() -> Results:
    names = ("float32", "mono", "float64")
    single, *others = race(GRID_FRAMES, *(sweep_grid(precision=name) for name in names))
    for name, time in zip(names[1:], others, strict=True):
        yield Result(f"that grid in {name}", "our float32", time, single, "0.25")


def threads() -> Results:
    two, one = sweep_grid(threads=2), sweep_grid()
    assert two().identical(one())
    yield Result("that grid on two threads", "ours on one", *race(GRID_FRAMES, two, one), "1.7")

    # Cores that share hardware, as a virtual machine's may, give less than twice to any work.
    spin = vector_limit.compile_spin()
    with ThreadPoolExecutor(2) as pool:
        times = race(
            8 * vector_limit.FRAMES_WORTH,
            lambda: [job.result() for job in [pool.submit(spin) for _ in range(8)]],
            lambda: [spin() for _ in range(8)],
        )
    yield Result("the core's limit on two threads", "the same on one", *times)


def scaling() -> Results:
    more = sweep_grid(smooth_time=np.linspace(0.05, 2, 10 * len(SMOOTH_TIMES)))
    large, small = race(GRID_FRAMES, more, sweep_grid())
    yield Result("ten times that grid", "ours on the grid", large / 10, small, "1")


def subnormals() -> Results:
    """With these smooth times, a run toward 0 spends most of its 10 s among subnormal numbers."""
    settings = {"smooth_time": np.linspace(0.02, 0.1, 256), "dt": DTS[::4], "duration": 10}
    to_zero, to_one = (sweep_grid(target=g, position=g + 1, **settings) for g in (0, 1))
    assert (abs(to_zero().final_position) < np.finfo(np.float32).tiny).all()
    times = race(2.5 * frames_in(DTS[::4], 256), to_zero, to_one)
    yield Result("runs that settle on 0", "ours, settling on 1", *times)
