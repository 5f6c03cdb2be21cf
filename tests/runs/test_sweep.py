"""A sweep's cells are the metrics of the very runs that `simulate` gives."""

import itertools
import math

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.inputs import Jump, KeyCycle, Samples, Sine
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync
from tests import twin
from tests.helpers import assert_same_bits, assert_same_sweep, using_backend

# The other metrics are a number from the trace, and must have its bits.
RELATIVE_ERRORS = {
    "overshoot_up": 1e-4,
    "overshoot_down": 1e-4,
    "rms_gap": 1e-4,
    "peak_screen_speed": 1e-6,
}

KEYS = KeyCycle(0.4, 0.3, 0.5, change_velocity=5)
PATH = Samples([1, 1.5, 2, 3], [2, -1, 0.5, 0.5])
PAUSING = Recorded([0.02] * 40 + [0])
TIMINGS = [
    *(Unsteady(0.005, 0.03), 1 / 30, VSync(), Hitch(0.02, every=0.5), Recorded([0.01, 0.04])),
    *(VSync(144, 0.5), 1 / 144, Unsteady(0.02, 0.1), Hitch(0.01, 0.3, 0.2), Recorded([0.03])),
]


def ramp(time):
    return np.minimum(time, 0.5)


def shuffled(values):
    return np.random.default_rng(0).permutation(values).tolist()


def spaced(first, last, count):
    return np.geomspace(first, last, count).tolist()


GRIDS = {
    "one run": {},
    "many schedules, one follower": {"dt": spaced(1 / 240, 1 / 20, 131)},
    "one schedule, many followers": {"smooth_time": spaced(0.02, 2, 131)},
    "many schedules, few followers": {"dt": spaced(0.05, 0.005, 67), "smooth_time": [0.1, 0.4, 1]},
    "few schedules, many followers": {"dt": [0.01, 0.05, 0.02], "max_speed": spaced(0.1, 9, 67)},
    "unsorted lengths": {"dt": shuffled(spaced(0.004, 0.2, 23)), "duration": [3, 0.2, 1.1]},
    "every length": {"dt": 1 / 64, "duration": shuffled(np.arange(1, 131) / 64)},
    "whole blocks of frames": {
        "dt": [1 / 32, 1 / 64, Recorded([1 / 64]), Unsteady(1 / 32, 1 / 32)],
        "duration": [2, 1, 0.5, 4],
        "smooth_time": [0.1, 1],
    },
    "whole blocks, many followers": {
        "dt": [1 / 64, VSync(64, 0)],
        "speed": spaced(0.1, 9, 65),
        "duration": 1,
    },
    "smoothers and precisions": {
        "smoother": list(twin.SMOOTHERS),
        "precision": list(twin.PRECISIONS),
        "targeting": ["absolute", "relative"],
        "dt": [0.03333, 0.01667],
    },
    "every follower setting": {
        "speed": [2, -5],
        "smooth_time": [0, 0.3],
        "max_speed": [0, 1, math.inf],
        "position": [None, 100],
        "velocity": [-3, 0],
        "period": [None, 1.5, 7],
        "input": KEYS,
    },
    "many seeds": {"dt": Unsteady(0.005, 0.05), "seed": [*range(69), 2**63 - 1], "input": KEYS},
    "unsteady, many followers": {"dt": VSync(), "seed": [4, 1], "velocity": spaced(0.1, 30, 66)},
    "mixed timings": {"dt": TIMINGS, "seed": [0, 9], "precision": list(twin.PRECISIONS)},
    "many key cycles": {
        "input": [KeyCycle(0.5, 0.3, n / 20, 1 + n, snap=n % 2 == 0) for n in shuffled(range(20))],
        "dt": [0.0165, Unsteady(0.01, 0.04)],
    },
    "mixed inputs": {
        "input": [Sine(1), KEYS, 1, ramp, Jump(1), PATH, KeyCycle(), -0.5, Sine(0.3), Jump(0)],
        "targeting": ["relative", "absolute"],
        "dt": [0.05, 0.013, VSync()],
    },
    "mixed targets": {
        "smoother": "moving_target",
        "target": [Sine(1), 3, ramp, Jump(1), PATH, -0.5, Jump(0), np.cos],
        "dt": [0.05, 0.013, Unsteady(0.01, 0.04)],
        "position": [None, 0.25],
        "period": [None, 1.25],
        "smooth_time": 0.1,
    },
    "a given target, many followers": {
        "smoother": "moving_target_snap",
        "target": [ramp, PATH],
        "position": spaced(0.001, 3, 66),
    },
    "some runs turn to NaN": {
        "smoother": ["unity", "unity_6_3"],
        "target": [0, 1],
        "dt": [PAUSING, 0.02],
        "duration": [0.5, 0.79, 0.82, 2],
        "velocity": [-1, 0, 1],
    },
    "gaps whose squares a float32 cannot hold": {"target": [1e-30, 1e30], "dt": [0.02, 0.05]},
}


def expected_metrics(grid, dims, tolerance=0.01):
    cells = []
    for entries in itertools.product(*(grid[name] for name in dims)):
        trace = sd.simulate(**grid | dict(zip(dims, entries, strict=True)))
        precision, period = trace.settings["precision"], trace.settings["period"]
        cells.append(twin.metrics(trace, precision, period, tolerance))
    shape = [len(grid[name]) for name in dims]
    return {name: np.reshape([cell[name] for cell in cells], shape) for name in twin.METRICS}


def assert_has_metrics(result, expected):
    for name, values in expected.items():
        allowed = RELATIVE_ERRORS.get(name, 0)
        np.testing.assert_allclose(result[name], values, rtol=allowed, err_msg=name)


@pytest.fixture(scope="module", params=GRIDS)
def case(request):
    """A grid, the names of its lists, and its metrics worked out from traces."""
    grid = GRIDS[request.param]
    dims = [name for name, value in grid.items() if isinstance(value, list)]
    return grid, dims, expected_metrics(grid, dims)


def test_cells_are_the_metrics_of_simulated_runs(backend, case):
    grid, dims, expected = case
    with np.errstate(all="raise"):
        result = sd.sweep(**grid, metrics=twin.METRICS)
    assert_has_metrics(result.transpose(*dims), expected)


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_a_metric_has_the_same_bits_on_any_back_end_whichever_others_are_asked_for(grid):
    with using_backend("portable"):
        expected = sd.sweep(**grid, metrics=twin.METRICS)
    for name in sd.backends():
        with using_backend(name):
            assert_same_sweep(sd.sweep(**grid, metrics=twin.METRICS), expected)
            assert_same_sweep(sd.sweep(**grid), expected[list(twin.METRICS[:5])])


@pytest.mark.parametrize("metric", twin.METRICS)
@pytest.mark.parametrize("dt", [[0.01, 0.03], Unsteady(0.01, 0.03)], ids=["steady", "unsteady"])
def test_a_metric_can_be_asked_for_alone(backend, metric, dt):
    grid = {"smoother": "gems", "dt": dt, "smooth_time": [0.1, 0.5]}
    alone = sd.sweep(**grid, metrics=metric)
    assert list(alone.data_vars) == [metric]
    assert_same_bits(alone[metric], sd.sweep(**grid, metrics=twin.METRICS)[metric])


def test_a_cell_does_not_depend_on_the_runs_beside_it(backend):
    dts = spaced(0.004, 0.1, 70)
    together = sd.sweep("gems", dt=dts, metrics=twin.METRICS)
    for dt in dts[::9]:
        assert_same_sweep(sd.sweep("gems", dt=dt, metrics=twin.METRICS), together.sel(dt=dt))


def test_a_run_that_was_nan_has_nan_metrics_but_still_counts_its_stops(backend):
    settings = {"target": 0, "velocity": -1, "dt": PAUSING, "duration": 1.5}
    trace = sd.simulate(**settings)
    assert trace.end_position[-1] == trace.end_velocity[-1] == 0  # the guard has cleared the NaN
    cell = sd.sweep(**settings, metrics=twin.METRICS)
    assert cell.stop_count == len(trace.stops) == 2
    assert np.isnan(cell.drop_vars("stop_count").to_dataarray()).all()


def test_settle_time_is_zero_if_never_away_and_nan_if_never_back():
    result = sd.sweep(target=[0.005, 1, 1000], duration=5, metrics="settle_time")
    assert result.settle_time.values == pytest.approx([0, 3.319, math.nan], abs=0.02, nan_ok=True)


@pytest.mark.parametrize("tolerance", [0, 0.1, 0.5])
def test_settle_time_uses_the_tolerance(backend, tolerance):
    grid = {"dt": spaced(0.01, 0.05, 5), "smooth_time": 0.2}
    result = sd.sweep(**grid, metrics=twin.METRICS, tolerance=tolerance)
    assert_has_metrics(result, expected_metrics(grid, ["dt"], tolerance))
    assert result.settle_time.attrs["tolerance"] == tolerance


def test_a_gap_as_large_as_the_stored_tolerance_counts_as_settled():
    cell = sd.sweep(target=0.1, max_speed=0, tolerance=0.1, metrics=["max_gap", "settle_time"])
    assert cell.max_gap.item() > 0.1
    assert cell.settle_time == 0


def test_peak_screen_speed_sees_a_snap_that_the_velocity_hides():
    cell = sd.sweep(
        "moving_target_snap", input=KeyCycle(neutral=0), dt=0.0165, metrics=twin.METRICS
    )
    assert cell.peak_screen_speed > 2 * cell.peak_speed


def test_sums_stay_accurate_over_a_million_frames(backend):
    grid = {"smoother": "gems", "input": KeyCycle(0.2, 0.2, 0.2), "dt": 0.002, "duration": 2000}
    expected = expected_metrics(grid, [])
    assert expected["overshoot_up"] > 10
    assert_has_metrics(sd.sweep(**grid, metrics=twin.METRICS), expected)


@pytest.mark.parametrize("targeting", ["relative", "absolute"])
@pytest.mark.parametrize("smoother", ["unity", "moving_target", "exact"])
def test_runs_that_come_to_rest_move_again_with_their_input(backend, smoother, targeting):
    keys = sd.inputs.KeyCycle(neutral=20)
    settings = {"input": keys, "targeting": targeting, "smooth_time": 0.05, "dt": 0.02}
    trace = sd.simulate(smoother, **settings)
    cell = sd.sweep(smoother, metrics=["final_position", "stop_count", "max_gap"], **settings)
    assert np.ptp(trace.velocity[800:1000]) == 0
    assert cell.final_position == trace.end_position[-1]
    assert (cell.stop_count, cell.max_gap) == (len(trace.stops), abs(trace.gap).max())


SHORT_TIMES = spaced(0.01, 0.05, 70)
RESTING = {
    "between keys": {"input": KeyCycle(neutral=3), "targeting": ["relative", "absolute"]},
    "before and after a jump": {"target": Jump(2), "duration": [2.5, 6]},
    "on a zero of the other sign": {"target": [0, Jump(9)], "position": -0.0, "velocity": -0.0},
    "among subnormal numbers": {"target": 0, "position": 1e-30, "duration": 8},
    "for one frame, as the target passes": {
        "target": Jump(0.001),
        "position": 0.5,
        "duration": 0.25,
    },
}


@pytest.mark.parametrize("grid", RESTING.values(), ids=RESTING)
def test_passing_over_frames_at_rest_changes_no_bit(backend, grid):
    every = {"smoother": sd.smoothers(), "precision": list(twin.PRECISIONS)}
    grid = grid | every | {"smooth_time": SHORT_TIMES}
    every_frame = sd.sweep(**grid, dt=Recorded([1 / 64]), metrics=twin.METRICS[:6])
    for name, values in sd.sweep(**grid, dt=1 / 64).items():
        assert_same_bits(values, every_frame[name])


@pytest.mark.parametrize("precision", twin.PRECISIONS)
@pytest.mark.parametrize("smoother", ["exact", "exact_stop"])
@pytest.mark.parametrize("longest", [0.5001, 2], ids=["together", "in turn"])
def test_runs_that_cross_a_speed_limit_take_the_single_steps(backend, smoother, precision, longest):
    smooth_time = np.linspace(0.5, longest, 150)
    settings = {"smoother": smoother, "precision": precision, "max_speed": 1, "dt": 1 / 16}
    x = v = np.zeros_like(smooth_time)
    for _ in range(64):
        x, v = sd.smooth_damp(x, 2.5, v, smooth_time, previous_target=2.5, **settings)
    result = sd.sweep(target=2.5, smooth_time=smooth_time, **settings)
    assert_same_bits(result.final_position, x.astype(np.float64))
