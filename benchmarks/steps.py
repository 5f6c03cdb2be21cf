"""Single steps of `unity`, paths, and the cost of starting up."""

import functools
import math
import os
import statistics
import subprocess
import sys
import tempfile

import numpy as np

import smoothdamp as sd
from smoothdamp import _core

from . import array_peers, numba_peers
from .stopwatch import Result, Results, race

F = np.float32
TUNING = SMOOTH_TIME, MAX_SPEED, DT = F(0.3), F(5), F(1 / 60)


def arrays() -> Results:
    count = 1_000_000
    x, g, v = np.random.default_rng(0).normal(size=(3, count)).astype(F)
    out = (np.empty_like(x), np.empty_like(x))

    def ours():
        return sd.smooth_damp(x, g, v, SMOOTH_TIME, MAX_SPEED, dt=DT, out=out)

    def numpy():
        return array_peers.unity(np, x, g, v, *array_peers.prepare(np, *TUNING), DT)

    numba = functools.partial(numba_peers.best_steps, x, g, v, *TUNING, *out)
    for name, peer, goal in (("NumPy", numpy, "8"), ("vectorised Numba", numba, "0.95")):
        np.testing.assert_array_equal(np.array(ours()), peer())
        yield Result("smooth_damp, a million elements", name, *race(count, ours, peer), goal)


def floats() -> Results:
    ufunc = _core.make_ufunc(sd.smoothers().index("unity"), _core.FLOAT32, 0)
    smooth_damp, calls = sd.smooth_damp, range(1000)

    def ours():
        return [smooth_damp(0.0, 1.0, 0.0, 0.3, dt=0.02) for _ in calls]

    def bare():
        return [ufunc(0.0, 1.0, 0.0, 0.3, math.inf, 0.02, 0.0, dtype=F) for _ in calls]

    assert ours() == bare()
    yield Result("smooth_damp on Python floats", "its bare ufunc", *race(1000, ours, bare), "0.33")


def paths() -> Results:
    targets = np.random.default_rng(0).normal(size=(4096, 1000)).cumsum(axis=1).astype(F)
    ours = functools.partial(sd.follow, targets, SMOOTH_TIME, dt=DT)
    plain = functools.partial(numba_peers.plain_follow, targets, SMOOTH_TIME, F(np.inf), DT)
    np.testing.assert_array_equal(ours(), plain())
    yield Result(
        "follow, 4,096 rows of 1,000", "plain Numba", *race(targets.size, ours, plain), "4"
    )


IMPORTS = """
from time import perf_counter as now
start = now()
import numpy
middle = now()
from smoothdamp import simulate, smooth_damp
print(now() - middle, middle - start)
"""


def imports() -> Results:
    """With bytecode cached by a first run, as it is in an installed package."""
    with tempfile.TemporaryDirectory() as cache:
        caching = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-c", IMPORTS]
        _, *outputs = (subprocess.check_output(command, env=caching) for _ in range(10))
    seconds = zip(*(map(float, output.split()) for output in outputs), strict=True)
    ours, numpy = (1000 * statistics.median(samples) for samples in seconds)
    yield Result("importing simulate and steps, in ms", "importing NumPy", ours, numpy)
