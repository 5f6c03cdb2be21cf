"""The smoothers that are defined by their mathematics, held against that mathematics."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import solve_ivp

import smoothdamp as sd
from tests.helpers import assert_same_step, each_precision, using_backend

each_of_three = pytest.mark.parametrize("smoother", ["lerp", "exponential", "exact"])


def integrate(x, g, v, T, S, dt, p):
    """SciPy's solution of exact's equation over one frame, for vectors."""
    n, w, m = len(x), 2 / T, S * T

    def slope(time, state):
        gap = p + (g - p) * time / dt - state[:n]
        pull = gap * min(1, m / max(np.linalg.norm(gap), 1e-300))
        return np.r_[state[n:], w * w * pull - 2 * w * state[n:]]

    end = solve_ivp(slope, (0, dt), np.r_[x, v], "DOP853", rtol=1e-12, atol=1e-13).y[:, -1]
    return end[:n], end[n:]


def exact(x, g, v, T, S, dt, p, precision="float64", kernel=sd.smooth_damp):
    options = {"smoother": "exact", "previous_target": p, "precision": precision}
    return kernel(x, g, v, T, S, dt=dt, **options)


def states(count, components=None, seed=0):
    """x, g, v, T, S, dt and p at a scale of 1, with dt from 1e-6 to 1,000 smooth times."""
    rng = np.random.default_rng(seed)
    x, g, p, v = rng.normal(size=(4, count, components or 1))
    T = 10 ** rng.uniform(-2, 0.5, count)
    S, dt = 10 ** rng.uniform(-1, 0.5, count) / T, T * 10 ** rng.uniform(-6, 3, count)
    x, g, v, p = (a if components else a[:, 0] for a in (x, g, v / T[:, None], p))
    return [a.astype(np.float32).astype(float) for a in (x, g, v, T, S, dt, p)]


@pytest.mark.parametrize(
    ("components", "limited", "tolerances"),
    [
        (2, False, {"float64": 1e-9, "float32": 1e-5, "mono": 1e-5}),
        (1, True, {"float64": 1e-5, "float32": 1e-4}),
        (3, True, {"float64": 1e-3, "float32": 1e-3}),
    ],
)
def test_one_step_of_exact_solves_its_equation(components, limited, tolerances):
    for x, g, v, T, S, dt, p in zip(*states(40, components), strict=True):
        S, scale = (S, S * T) if limited else (np.inf, 1)
        y, u = integrate(x, g, v, T, S, dt, p)
        for precision, tolerance in tolerances.items():
            step = exact(x, g, v, T, S, dt, p, precision, sd.smooth_damp_vector)
            assert_allclose(step.position, y, rtol=0, atol=tolerance * scale)
            assert_allclose(step.velocity * T, u * T, rtol=0, atol=tolerance * scale)


@pytest.mark.parametrize("pieces", [2, 7, 1000])
def test_cutting_a_frame_into_pieces_changes_nothing(pieces):
    x, g, v, T, _, dt, p = states(200)
    whole = exact(x, g, v, T, np.inf, dt, p)
    targets = np.linspace(p, g, pieces + 1)
    for i in range(pieces):
        x, v = exact(x, targets[i + 1], v, T, np.inf, dt / pieces, targets[i])
    assert_allclose([x, v * T], [whole.position, whole.velocity * T], rtol=0, atol=1e-9)


@each_precision
@pytest.mark.parametrize("dt", [1e-12, 1e-8, 1e-5])
def test_a_jump_in_a_tiny_frame_loses_no_digits(precision, dt):
    # The series of the solution begins w^2 dt^2 / 6 and w^2 dt / 2.
    step = exact(0, 1e6, 0, 1, np.inf, dt, 0, precision)
    assert_allclose(step, [1e6 * 4 * dt**2 / 6, 1e6 * 4 * dt / 2], rtol=1e-4)


@pytest.mark.parametrize("fps", [20, 60, 240])
@pytest.mark.parametrize(("components", "tolerance"), [(1, 1e-5), (2, 1e-3)])
def test_a_limited_run_stays_near_the_equation(fps, components, tolerance):
    T, S, time = 0.1, 5.0, np.arange(2 * fps + 1)[:, None] / fps
    path = (1.5 * np.sin(time * [5, 3]) + 4 * (time > 1))[:, :components]
    x = v = true_x = true_v = np.zeros(components)
    for p, g in itertools.pairwise(path):
        x, v = exact(x, g, v, T, S, 1 / fps, p, kernel=sd.smooth_damp_vector)
        true_x, true_v = integrate(true_x, g, true_v, T, S, 1 / fps, p)
        assert_allclose(x, true_x, rtol=0, atol=tolerance * S * T)


@each_precision
@pytest.mark.parametrize(
    ("kernel", "components"), [(sd.smooth_damp, None), (sd.smooth_damp_vector, 3)]
)
def test_exact_is_mirror_symmetric_to_the_bit(backend, precision, kernel, components):
    x, g, v, T, S, dt, p = states(300, components)
    step = exact(x, g, v, T, S, dt, p, precision, kernel)
    assert np.isfinite(step).all()
    assert_array_equal(exact(-x, -g, -v, T, S, dt, -p, precision, kernel), np.negative(step))


@each_precision
@pytest.mark.parametrize("max_speed", [np.inf, 30])
def test_from_rest_exact_never_passes_a_still_target(precision, max_speed):
    result = sd.sweep(
        "exact",
        target=[0, 0.1, -7.3, 1000],
        position=[-3, 0.3, 990],
        dt=[*1 / np.array([2, 20, 61, 240, 1000]), sd.timing.Unsteady(0.001, 0.3)],
        smooth_time=np.geomspace(0.002, 2, 12),
        max_speed=max_speed,
        duration=40,
        precision=precision,
    )
    assert result.overshoot_up.max() == result.overshoot_down.max() == 0
    assert result.peak_speed.max() <= max_speed * (1 + 1e-5)


def test_exact_shakes_a_hundred_times_less_than_unity():
    def shake(smoother):
        frames = sd.timing.Unsteady(1 / 75, 1 / 50)
        trace = sd.simulate(smoother, target=lambda time: 200 * time, smooth_time=0.05, dt=frames)
        return np.ptp(trace.gap[trace.end_time > 1])

    assert shake("unity") > 100 * shake("exact")


@each_precision
def test_lerp_and_exponential_follow_their_formulas(precision):
    x, g, v, T, _, dt, _ = states(500)
    expected = {
        "lerp": x + (g - x) * np.minimum(dt / T, 1),
        "exponential": g + (x - g) * np.exp(-dt / T),
    }
    for smoother, y in expected.items():
        step = sd.smooth_damp(x, g, v, T, dt=dt, smoother=smoother, precision=precision)
        epsilon = np.finfo(step.position.dtype).eps
        assert_allclose(step.position, y, rtol=0, atol=8 * epsilon)
        assert_allclose(step.velocity, (step.position - x) / dt, rtol=2 * epsilon)


@each_of_three
@each_precision
def test_a_pause_changes_nothing_and_no_smooth_time_arrives_at_once(smoother, precision):
    options = {"smoother": smoother, "previous_target": 5, "precision": precision}
    max_speed = 0.5 if smoother == "exact" else np.inf
    for T in (1, 0, -1):
        assert sd.smooth_damp(1, 9, 2, T, max_speed, dt=0, **options) == (1, 2)
    for T in (0, -1):
        assert sd.smooth_damp(1, 9, 2, T, max_speed, dt=0.1, **options) == (9, 0)


@each_of_three
@each_precision
def test_every_back_end_and_neighbour_gives_the_same_bits(backend, smoother, precision):
    x, g, v, T, S, dt, p = numbers = np.array(states(150))
    specials = [0, -0.0, -1, 1e-42, 1e30, np.inf, -np.inf, np.nan]
    for row, (i, special) in enumerate((i, s) for i in range(7) for s in specials):
        numbers[i, 2 * row] = special
    S = S if smoother == "exact" else np.full_like(S, np.inf)

    def step(at):
        options = {"smoother": smoother, "previous_target": p[at], "precision": precision}
        return sd.smooth_damp(x[at], g[at], v[at], T[at], S[at], dt=dt[at], **options)

    with using_backend("portable"):
        alone = np.transpose([step(i) for i in range(len(x))])
    assert_same_step(step(slice(None)), alone)


@each_of_three
def test_every_entry_point_takes_the_same_step(backend, smoother):
    max_speed = 3 if smoother == "exact" else np.inf
    settings = {"smooth_time": 0.2, "max_speed": max_speed, "smoother": smoother}
    scenario = {"target": sd.inputs.Sine(1), "dt": sd.timing.VSync(30, 0.3)} | settings
    trace = sd.simulate(**scenario)
    expected = (trace.end_position, trace.end_velocity)
    rows = [trace.position, trace.target, trace.velocity, trace.previous_target]

    x, g, v, p = rows
    assert_same_step(sd.smooth_damp(x, g, v, dt=trace.dt, previous_target=p, **settings), expected)
    turned = sd.smooth_damp_angle(x, g + 360, v, dt=trace.dt, previous_target=p - 720, **settings)
    assert_allclose(turned, expected, atol=1e-2)
    x, g, v, p = (np.c_[np.zeros_like(row), row] for row in rows)
    along_y = sd.smooth_damp_vector(x, g, v, dt=trace.dt, previous_target=p, **settings)
    assert_same_step([part[:, 1] for part in along_y], expected)
    followed = sd.follow(np.r_[0, trace.target], dt=np.r_[0, trace.dt], **settings)
    assert_same_step([part[1:] for part in followed], expected)
    cells = sd.sweep(**scenario | {"smooth_time": [0.1, 0.2]}, seed=range(20))
    assert cells.final_position.sel(smooth_time=0.2, seed=0) == trace.end_position[-1]
