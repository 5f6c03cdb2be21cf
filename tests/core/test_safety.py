"""The core leaks nothing, and can be called from many threads and after a fork."""

import contextlib
import ctypes
import gc
import os
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import smoothdamp as sd
from tests.helpers import assert_same_bits, run_python

PATH = np.linspace(0, 1, 90, dtype=np.float32).reshape(3, 30)
RECORDING = sd.timing.Recorded([0.01, 0.02])
SAMPLES = sd.inputs.Samples([0, 1], [0, 1])
RESULT = (0.25, 0.5)


def ramp(time):
    return time


def constant(*arguments):
    return RESULT


def failing(*arguments):
    raise LookupError


CALLS = {
    "step": lambda: sd.smooth_damp(PATH, 1, 0, 1, dt=0.1).position,
    "vector": lambda: sd.smooth_damp_vector(PATH, 1, 0, 1, dt=0.1).position,
    "follow": lambda: sd.follow(PATH, 1, dt=0.1).position,
    "frames": lambda: RECORDING.frames(1),
    "simulate": lambda: sd.simulate(target=SAMPLES, dt=RECORDING).gap,
    "function": lambda: sd.simulate(target=ramp, duration=1).gap,
    "smoother": lambda: sd.simulate(constant, duration=0.2).gap,
    "sweep": lambda: sd.sweep("exact", max_speed=[1, 2], dt=RECORDING).final_position.values,
}
FAILING_CALLS = {
    "failing function": lambda: sd.simulate(target=failing),
    "failing smoother": lambda: sd.follow(PATH, 1, dt=0.1, smoother=failing),
}
each_call = pytest.mark.parametrize("name", CALLS | FAILING_CALLS)


def repeat(name, times):
    for _ in range(times):
        with contextlib.suppress(LookupError):
            (CALLS | FAILING_CALLS)[name]()
    gc.collect()
    # It holds on to thousands of attribute names, and takes long to fill.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


@each_call
def test_no_reference_is_leaked_or_lost(name):
    watched = [PATH, RECORDING.dt, SAMPLES.values, RESULT, ramp, constant, failing]
    repeat(name, 1)
    before = [sys.getrefcount(item) for item in watched]
    repeat(name, 20)
    assert [sys.getrefcount(item) for item in watched] == before


@pytest.mark.slow
@each_call
def test_no_python_memory_is_leaked(name):
    tracemalloc.start()
    try:
        repeat(name, 60)  # fills NumPy's and Python's caches
        before = len(tracemalloc.take_snapshot().traces)
        repeat(name, 100)
        assert len(tracemalloc.take_snapshot().traces) - before < 100
    finally:
        tracemalloc.stop()


class MallocInfo(ctypes.Structure):
    _fields_ = [("before", ctypes.c_size_t * 4), ("mapped", ctypes.c_size_t),
                ("between", ctypes.c_size_t * 2), ("in_use", ctypes.c_size_t),
                ("after", ctypes.c_size_t * 2)]  # fmt: skip


@each_call
def test_the_cores_own_memory_is_given_back(name):
    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None) if os.name == "posix" else None
    if mallinfo is None:
        pytest.skip("only glibc says how much memory is in use")
    mallinfo.restype = MallocInfo

    def in_use():
        info = mallinfo()
        return info.in_use + info.mapped

    repeat(name, 20)
    before = in_use()
    repeat(name, 100)
    assert in_use() - before < 100 * 1000  # the smallest workspace here is several times 1,000


def test_many_threads_at_once_get_what_one_gets():
    expected = {name: call() for name, call in CALLS.items()}
    names = list(CALLS) * 40
    with ThreadPoolExecutor(16) as pool:
        for name, result in zip(names, pool.map(lambda name: CALLS[name](), names), strict=True):
            assert_same_bits(result, expected[name], name)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform cannot fork")
@pytest.mark.slow
def test_a_forked_child_can_sweep_on_threads_after_its_parent_has():
    finished = run_python("""
        import os, signal
        import numpy as np
        import smoothdamp as sd

        def sweep():
            return sd.sweep(dt=np.linspace(0.001, 0.01, 5000), threads=2)

        expected = sweep()
        if os.fork() == 0:
            signal.alarm(60)
            os._exit(0 if sweep().identical(expected) else 1)
        print(os.wait()[1])
    """)
    assert finished.stdout == "0\n", finished.stderr


def test_memory_beyond_the_result_does_not_grow_with_the_runs():
    def spare(smooth_times):
        settings = {
            "dt": np.linspace(0.1, 0.2, 1000),
            "smooth_time": np.linspace(1, 2, smooth_times),
        }
        tracemalloc.start()
        try:
            result = sd.sweep(duration=0.5, threads=1, progress=False, **settings)
            return tracemalloc.get_traced_memory()[1] - result.nbytes
        finally:
            tracemalloc.stop()

    spare(2)
    assert spare(4000) < spare(400) + 500_000  # the results grow by 144 MB
