"""`Spring`, held against the matrix exponential of its equation."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import expm

import smoothdamp as sd
from tests.helpers import assert_same_bits, assert_same_step, each_precision

RATIOS = [0, 0.02, 0.3, 0.9, 1 - 1e-9, 1, 1 + 1e-9, 1.1, 4, 20]


def solve(x, g, v, T, dt, p, z):
    """In time constants. The state is the position, the velocity, the target and its velocity."""
    k = 2 * dt / T
    matrix = np.array([[0, k, 0, 0], [-k, -2 * z * k, k, 0], [0, 0, 0, 1], [0, 0, 0, 0]])
    y, u, *_ = expm(matrix) @ [x, v * T / 2, p, g - p]
    return y, u * 2 / T


@pytest.mark.parametrize("z", RATIOS[1:])
@pytest.mark.parametrize(
    ("precision", "bound"), [("float64", 1e-9), ("float32", 1e-5), ("mono", 1e-5)]
)
def test_a_step_is_the_matrix_exponential_relative_to_the_motion(z, precision, bound):
    rng = np.random.default_rng(0)
    T = 10 ** rng.uniform(-2, 0.5, 100)
    g, p, v = rng.normal(size=(3, 100))
    columns = (g, v / T, T, T * np.geomspace(1e-7, 100, 100), p)
    g, v, T, dt, p = (column.astype(np.float32).astype(float) for column in columns)
    ratio = z if precision == "float64" else float(np.float32(z))
    y, u = np.transpose([solve(0, *row, ratio) for row in zip(g, v, T, dt, p, strict=True)])
    step = sd.smooth_damp(
        0, g, v, T, dt=dt, smoother=sd.Spring(z), previous_target=p, precision=precision
    )
    # From 0, so that a short frame's tiny move has all its digits.
    size, k = np.abs([g, p, v * T]).max(axis=0), np.minimum(2 * dt / T, 1)
    assert (abs(step.position - y) <= bound * size * k).all()
    assert (abs(step.velocity - u) * T / 2 <= bound * size).all()


@pytest.mark.parametrize("fps", [20, 60, 240])
def test_a_bouncy_spring_peaks_alike_at_any_rate(fps):
    peak_time = np.pi / (2 * np.sqrt(1 - 0.3**2))
    run = sd.simulate(sd.Spring(0.3), target=1, dt=1 / fps, smooth_time=1 / peak_time)
    assert run.end_position.max() == pytest.approx(1.3723, abs=5e-5)


@pytest.mark.parametrize("z", [0.5, 1, 3])
def test_it_trails_a_steady_target_by_the_ratio_times_the_smooth_time(z):
    lag = sd.tuning.lag_distance(0.2, speed=10, dt=[1 / 20, 1 / 240], smoother=sd.Spring(z))
    assert_allclose(lag, 10 * z * 0.2, rtol=1e-4)


def test_a_ratio_of_1_is_exact():
    run = {"target": sd.inputs.Sine(1), "dt": sd.timing.Unsteady(0.001, 0.5), "smooth_time": 0.1}
    ours, exact = (sd.simulate(s, precision="float64", **run) for s in (sd.Spring(), "exact"))
    assert_allclose(ours.end_position, exact.end_position, atol=1e-12)


@each_precision
@pytest.mark.parametrize("z", [0, 0.5, 20, 1e6])
def test_no_time_changes_nothing_and_no_smooth_time_stays_finite(backend, precision, z):
    options = {"smoother": sd.Spring(z), "previous_target": 2, "precision": precision}
    assert sd.smooth_damp(1, 3, 5, [0, 1], dt=0, **options).position.tolist() == [1, 1]
    assert sd.smooth_damp(1, 3, 5, 0, dt=0.1, **options) == (3, 0)
    assert (
        abs(sd.smooth_damp(1, 3, 5, np.geomspace(1e-37, 1e30), dt=0.1, **options).position) < 6
    ).all()


def test_springs_share_a_sweep_and_get_their_ratio_as_a_coordinate(backend):
    result = sd.sweep(
        [sd.Spring(z) for z in RATIOS], target=1, smooth_time=[0.1, 0.5], dt=[0.01, 0.3]
    )
    assert result.damping_ratio.values.tolist() == RATIOS
    for index, z in enumerate(RATIOS):
        cell = result.isel(smoother=index, smooth_time=1, dt=1)
        run = sd.replay(cell)
        assert run.settings["smoother"] == sd.Spring(z)
        assert run.end_position[-1] == cell.final_position
        followed = sd.follow(run.target, 0.5, dt=run.dt, smoother=sd.Spring(z), position=0)
        assert_same_bits(followed.position, run.end_position)


def test_a_vector_spring_is_the_scalar_in_each_component(backend):
    x, g, v, p = np.random.default_rng(0).normal(size=(4, 21, 3))
    options = {"dt": 0.1, "smoother": sd.Spring(0.4), "previous_target": p}
    assert_same_step(*(f(x, g, v, 0.2, **options) for f in (sd.smooth_damp_vector, sd.smooth_damp)))


def test_a_spring_is_an_immutable_value():
    assert pickle.loads(pickle.dumps(sd.Spring(0.5))) == sd.Spring(damping_ratio=0.5) != sd.Spring()
    with pytest.raises(AttributeError):
        sd.Spring().damping_ratio = 2


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sd.Spring(-1), "damping_ratio must be"),
        (lambda: sd.Spring(np.nan), "damping_ratio must be"),
        (lambda: sd.simulate(sd.Spring), "call it"),
        (lambda: sd.simulate(sd.Spring(), max_speed=3), "no speed limit"),
        (lambda: sd.smooth_damp(0, 1, 0, 1, dt=1, smoother=sd.Spring()), "needs previous_target"),
    ],
)
def test_a_misused_spring_is_refused(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()
