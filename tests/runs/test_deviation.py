"""`deviation` and `peak_shake`: each run against the same run at a steady reference_dt."""

import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

import smoothdamp as sd
from smoothdamp.inputs import KeyCycle, Samples, Sine
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync
from tests.helpers import assert_same_sweep, each_precision, using_backend

BOTH = ["deviation", "peak_shake"]


def from_traces(run, reference_dt):
    reference = sd.simulate(**run.settings | {"dt": reference_dt})
    times = np.r_[0, reference.end_time]
    path = np.concatenate([reference.position[:1], reference.end_position]).astype(float)
    kept = run.end_time <= times[-1]
    ends, period = run.end_position[kept].astype(float), run.settings["period"]

    def shortest(difference):
        return (difference + period / 2) % period - period / 2 if period else difference

    if "rotation" in run.settings:
        expected = Slerp(times, Rotation.from_quat(path))(run.end_time[kept])
        errors = (Rotation.from_quat(ends) * expected.inv()).as_rotvec(degrees=True)
    else:
        columns = [np.interp(run.end_time[kept], times, part) for part in np.atleast_2d(path.T)]
        errors = shortest(ends.reshape(len(ends), -1) - np.transpose(columns))
    jumps = shortest(np.diff(errors, axis=0, prepend=0))
    return [np.linalg.norm(values, axis=1).max() for values in (errors, jumps)]


POINTS = np.random.default_rng(0).normal(size=(4, 4))
MOTIONS = [
    {"input": KeyCycle(0.3, 0.2, 0.1)},
    {"input": Sine(1), "targeting": "absolute"},
    {"target": Samples([0, 0.5, 1, 2], POINTS[:, 0] * 200), "period": 360},
    {"target": Samples([0, 0.5, 1, 2], POINTS[:, :3])},
    {"target": Samples([0, 0.5, 1, 2], POINTS), "rotation": True},
]
TIMINGS = [
    0.05,
    1 / 144,
    1 / 500,
    Unsteady(0.002, 0.05),
    Hitch(0.02, 0.3),
    VSync(),
    Recorded([0.03, 0, 0.01]),
]


@each_precision
@given(
    smoother=st.sampled_from(["exact", "exact_stop", "lerp", sd.Spring(0.4)]),
    motion=st.sampled_from(MOTIONS),
    timings=st.lists(st.sampled_from(TIMINGS), min_size=1, max_size=3, unique=True),
    followers=st.sampled_from([1, 3, 16, 70]),
    durations=st.lists(st.floats(0.2, 2), min_size=1, max_size=2, unique=True),
    reference_dt=st.sampled_from([1 / 240, 1 / 100, 0.07]),
    random=st.randoms(),
)
def test_both_metrics_are_what_numpy_finds_from_traces(
    precision, smoother, motion, timings, followers, durations, reference_dt, random
):
    smooth_times = np.linspace(0.1, 0.6, followers)
    grid = motion | {
        "dt": timings,
        "duration": durations,
        "smooth_time": smooth_times,
        "seed": [0, 1],
    }
    grid |= {"precision": precision, "metrics": BOTH, "reference_dt": reference_dt}
    result = sd.sweep(smoother, **grid)
    with using_backend(random.choice(sd.backends())):
        assert_same_sweep(sd.sweep(smoother, **grid), result)
    cell = result.isel({name: random.randrange(size) for name, size in result.sizes.items()})
    scale = 100 if "period" in motion or "rotation" in motion else 1
    rounding = scale * (1e-11 if precision == "float64" else 2e-6)
    expected = from_traces(sd.replay(cell), reference_dt)
    assert [cell[name].item() for name in BOTH] == pytest.approx(expected, abs=rounding)


@pytest.mark.parametrize(
    ("smoother", "at_30_fps", "with_hitches"),
    [
        ("unity", 0.1463, [0.2101, 0.1377]),
        ("lerp", 0.2917, [0.5435, 0.4167]),
        ("exponential", 0.1413, [0.2105, 0.1482]),
        ("exact", 0, [0, 0]),
        ("exact_stop", 0, [0, 0]),
    ],
)
def test_a_cruise_at_30_fps_and_with_hitches(backend, smoother, at_30_fps, with_hitches):
    timings = [1 / 30, Hitch(1 / 60, 1, 0.1)]
    result = sd.sweep(
        smoother, target=lambda t: 10 * t, duration=3, smooth_time=0.2, dt=timings, metrics=BOTH
    )
    assert result.deviation[0] == pytest.approx(at_30_fps, abs=1e-4)
    assert [result[name][1] for name in BOTH] == pytest.approx(with_hitches, abs=1e-4)


def test_peak_shake_sees_the_jump_in_a_hitch_that_jitter_misses():
    hitches = Hitch(1 / 240, every=1, length=0.1)
    result = sd.sweep(
        target=lambda t: 30 * t, smooth_time=0.06, dt=hitches, metrics=["peak_shake", "jitter"]
    )
    assert result.peak_shake == pytest.approx(0.786, abs=5e-4)
    assert result.jitter < 0.002


def test_a_run_at_the_reference_rate_does_not_deviate(backend):
    result = sd.sweep(dt=0.01, reference_dt=0.01, smooth_time=np.linspace(0.1, 1, 70), metrics=BOTH)
    assert not result.to_dataarray().any()
    assert result.deviation.reference_dt == 0.01


def test_a_reference_that_becomes_nan_is_no_perfect_score():
    result = sd.sweep(
        "lerp_unclamped",
        target=1,
        smooth_time=0.01,
        dt=0.005,
        reference_dt=0.05,
        duration=9,
        metrics=BOTH,
    )
    assert result.to_dataarray().isnull().all()


@pytest.mark.parametrize("seeds", [2, 100])
def test_a_reference_is_played_once_for_all_its_timings_and_seeds(seeds):
    starts = []

    class Counted:
        def __init__(self, position):
            self.frame = 0

        def step(self, target, dt):
            self.frame += 1
            starts.extend([dt] * (self.frame == 1))
            return target

    timings = [1 / 400, Unsteady(1 / 600, 1 / 500), Hitch(1 / 300, 0.2), Recorded([0.002])]
    sd.sweep(Counted, target=[1, 2], duration=0.5, dt=timings, seed=range(seeds), metrics=BOTH)
    assert starts.count(np.float32(1 / 240)) == 2
    assert len(starts) == 2 + 2 * 4 * seeds


GRIDS = [
    {"dt": [*np.linspace(0.002, 0.05, 300), VSync()], "smooth_time": np.linspace(0.1, 1, 90)},
    {"dt": [0.01, VSync()], "smooth_time": np.linspace(0.1, 1, 1500), "speed": [1, 2, 3]},
    {"dt": Unsteady(0.01, 0.02), "seed": range(40_000), "duration": [0.5, 1]},
]


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.mark.parametrize("grid", GRIDS, ids=["many timings", "many followers", "many seeds"])
def test_threads_and_executors_give_the_same_bits(grid, processes):
    expected = sd.sweep(**grid, metrics=BOTH, threads=1)
    assert_same_sweep(sd.sweep(**grid, metrics=BOTH, threads=3), expected)
    assert_same_sweep(sd.sweep(**grid, metrics=BOTH, executor=processes), expected)
    cell = expected.isel(dict.fromkeys(expected.dims, -1))
    assert [cell[name] for name in BOTH] == pytest.approx(
        from_traces(sd.replay(cell), 1 / 240), abs=1e-5
    )


def test_memory_does_not_grow_with_runs_times_frames():
    tracemalloc.start()
    try:  # all these references together would take 80 MB
        sd.sweep(dt=[0.02, 0.03], smooth_time=np.linspace(0.1, 1, 20_000), metrics=BOTH, threads=1)
        assert tracemalloc.get_traced_memory()[1] < 15e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("reference_dt", "words"),
    [
        (1e-9, "a reference of 4,000,000,000 frames"),
        (5, "not be over the duration"),
        (0, "positive"),
        ([1], "positive"),
    ],
)
def test_a_reference_that_cannot_be_played_is_refused(reference_dt, words):
    with pytest.raises((ValueError, TypeError), match=words):
        sd.sweep(metrics="deviation", reference_dt=reference_dt)


def test_a_reference_dt_that_no_metric_uses_is_pointed_out():
    with pytest.warns(UserWarning, match="reference_dt has no effect"):
        sd.sweep(reference_dt=0.01)
