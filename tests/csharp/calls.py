"""Arguments for single steps, and how near a step in C# must be to the core's."""

import itertools
from typing import NamedTuple

import numpy as np


class Calls(NamedTuple):
    """A row for each call, in float32. The first four have three columns, the rest one."""

    x: np.ndarray
    g: np.ndarray
    p: np.ndarray
    v: np.ndarray
    T: np.ndarray
    S: np.ndarray
    dt: np.ndarray

    def having(self, **values):
        return self._replace(**{k: np.full_like(getattr(self, k), a) for k, a in values.items()})


def seeded(count=3000):
    rng = np.random.default_rng(4)

    def decades(low, high):
        return 10 ** rng.uniform(low, high, (count, 1))

    size, T = decades(-2, 3), decades(-3, 1)
    x, gap, shift, stride = size * rng.normal(size=(4, count, 3))
    p = x + gap * decades(-2, 0)
    S = np.where(rng.random((count, 1)) < 0.3, np.inf, size / T * decades(-2, 1))
    columns = (
        x,
        p + shift * decades(-3, 0),
        p,
        stride / T * decades(-2, 0),
        T,
        S,
        T * decades(-5, 3),
    )
    return Calls(*map(np.float32, columns))


def grid(places, velocities, smooth_times, speeds, dts):
    """Every combination. The other two components come from other rows."""
    rows = itertools.product(places, places, places, velocities, smooth_times, speeds, dts)
    columns = np.float32(list(rows)).T
    rng = np.random.default_rng(4)
    vectors = [np.stack([a, rng.permutation(a), rng.permutation(a)], 1) for a in columns[:4]]
    return Calls(*vectors, *columns[4:, :, None])


def thin():
    """Ties: on the target, on the limit, on a half turn, and on the seam of the series."""
    places = [0, -0.0, 1, -1, 180, -540]
    return grid(places, [0, 2, -2], [-1, 0, 0.5], [-1, 0, 2, np.inf], [-0.01, 0, 1 / 60, 0.25, 1])


def extreme():
    odd = [1e-45, 3e38, np.inf, np.nan]
    return grid([1, -3e38, np.inf, np.nan], [0, 3e38], [1, *odd], [1, *odd], [1, *odd])


def slack(calls):
    """A result that cancels to nearly 0 keeps the rounding of the doubles that made it."""
    T = np.where(calls.T > 0, calls.T, 1)
    scale = np.abs(np.hstack([*calls[:3], calls.v * T])).max(axis=1, keepdims=True)
    return 1e-12 * scale, 1e-12 * scale / T


def assert_within_a_float(actual, expected, slack=(0, 0)):
    """Both sides work in double, so they differ only in which way the last store rounds."""
    for ours, theirs, extra in zip(actual, expected, slack, strict=True):
        error = np.abs(np.float64(ours) - theirs)
        assert np.max(error / (np.spacing(np.abs(theirs)) + np.float64(extra))) <= 1
