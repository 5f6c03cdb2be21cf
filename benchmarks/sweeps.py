"""Sweeps of `unity` through the default scenario, with the default metrics."""

import numpy as np

import smoothdamp as sd

from . import numba_peers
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


def _against_plain_numba(work: str, dts: np.ndarray, smooth_times: np.ndarray, goal: str) -> Result:
    def ours():
        return sd.sweep(dt=dts, smooth_time=smooth_times, threads=1)

    def plain():
        return numba_peers.plain_sweep(dts, smooth_times, NO_LIMIT)

    check_metrics(ours(), plain())
    return Result(work, "plain Numba", *race(frames_in(dts, len(smooth_times)), ours, plain), goal)


def grid() -> Results:
    yield _against_plain_numba("sweep, 1,000 dts x 256 smooth times", DTS, SMOOTH_TIMES, "12")


def rates() -> Results:
    dts = np.linspace(1 / 240, 1 / 20, 20_000, dtype=np.float32)
    yield _against_plain_numba("sweep, 20,000 dts", dts, np.ones(1, np.float32), "6")
