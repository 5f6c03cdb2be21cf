"""Each figure that `tuning` gives is what a run then does."""

import math

import numpy as np
import pytest
from scipy.special import lambertw

import smoothdamp as sd
from smoothdamp import tuning

FOR_A_STILL_TARGET = [name for name in sd.smoothers() if name != "exact_relative"]
each_smoother = pytest.mark.parametrize("smoother", FOR_A_STILL_TARGET)
RATES = np.array([30, 60, 144])


def left_after(time, smooth_time, smoother, frames):
    """The share of the way to a still target that a run from rest has yet to go."""
    settings = {"smooth_time": smooth_time, "dt": time / frames, "duration": time}
    return sd.simulate(smoother, target=1, precision="float64", **settings).gap[-1]


def halfway(current, target, velocity, smooth_time, max_speed, dt):
    return (current + target) / 2, velocity


def test_a_spring_takes_several_smooth_times_to_arrive():
    times = tuning.arrival_time(1, within=[0.1, 0.01, 0.001])
    assert times == pytest.approx([1.945, 3.319, 4.617], abs=5e-4)
    assert tuning.arrival_time(1) == times[1]


@each_smoother
@pytest.mark.parametrize("within", [0.9, 0.1, 0.001])
def test_with_short_frames_every_smoother_arrives_on_time(smoother, within):
    time = tuning.arrival_time(0.3, within=within, smoother=smoother)
    assert left_after(time, 0.3, smoother, 50_000) == pytest.approx(within, rel=1e-3)


@pytest.mark.parametrize("smoother", ["exact", "exponential"])
@pytest.mark.parametrize("frames", [1, 7, 120])
def test_exact_and_exponential_arrive_on_time_at_any_frame_rate(smoother, frames):
    smooth_time = tuning.from_arrival_time(0.5, within=0.02, smoother=smoother)
    assert left_after(0.5, smooth_time, smoother, frames) == pytest.approx(0.02, rel=1e-9)


def test_a_springs_arrival_is_solved_to_the_last_digits():
    within = np.geomspace(1e-300, 0.99, 2000)
    expected = (-lambertw(-within / math.e, -1, tol=1e-15).real - 1) / 2
    assert tuning.arrival_time(1, within=within) == pytest.approx(expected, rel=1e-12)


def test_arrival_is_found_at_both_ends_of_the_range():
    latest, soonest = tuning.arrival_time(1, within=[math.ulp(0), 1 - 2**-53])
    assert 2 * latest - math.log1p(2 * latest) == pytest.approx(-math.log(math.ulp(0)))
    assert soonest == pytest.approx(2**-27, rel=1e-6, abs=0)


@pytest.mark.parametrize("smoother", ["exact", "exponential"])
def test_half_of_the_way_is_left_after_a_half_life(smoother):
    time = tuning.half_life(0.3, smoother=smoother)
    assert left_after(time, 0.3, smoother, 10) == pytest.approx(0.5)
    assert tuning.from_half_life(time, smoother=smoother) == pytest.approx(0.3)


def test_only_without_momentum_is_a_quarter_left_after_two_half_lives():
    def left(smoother):
        return left_after(2, tuning.from_half_life(1, smoother=smoother), smoother, 10)

    assert left("exponential") == pytest.approx(0.25)
    assert left("exact") < 0.2


def test_a_lerp_factor_is_the_share_that_exponential_covers_in_a_frame():
    dt = 1 / RATES
    step = sd.smooth_damp(0, 1, 0, 0.2, dt=dt, smoother="exponential", precision="float64")
    assert tuning.lerp_factor(0.2, dt=dt) == pytest.approx(step.position, rel=1e-12)
    assert tuning.from_lerp_factor(step.position, dt=dt) == pytest.approx(0.2, rel=1e-12)


def test_a_lerp_rate_is_the_share_that_lerp_covers_per_second_of_frame():
    step = sd.smooth_damp(0, 1, 0, tuning.from_lerp_rate(20), dt=0.01, smoother="lerp")
    assert step.position == pytest.approx(20 * 0.01)
    assert tuning.lerp_rate(0.05) == pytest.approx(20)


def test_a_hundredth_is_left_after_cinemachines_damp_time():
    assert left_after(2, tuning.from_damp_time(2), "exponential", 120) == pytest.approx(0.01)
    assert tuning.damp_time(0.5) == pytest.approx(0.5 * math.log(100))


@pytest.mark.parametrize("zero", [0, -0.0])
def test_no_smoothing_converts_both_ways(zero):
    assert tuning.lerp_rate(zero) == math.inf
    assert tuning.lerp_factor(zero, dt=0.01) == 1
    assert tuning.from_lerp_rate(math.inf) == tuning.from_lerp_factor(1, dt=0.01) == 0
    assert tuning.from_damp_time(zero) == tuning.arrival_time(zero) == 0


@pytest.mark.parametrize(
    ("smoother", "lags"),
    [
        ("unity", [6.850, 8.314, 9.320]),
        ("exact", [10, 10, 10]),
        ("lerp", 200 * (0.05 - 1 / RATES)),
        ("exponential", 200 / RATES / np.expm1(20 / RATES)),
    ],
)
def test_the_lag_behind_a_fast_target_is_as_calculated(smoother, lags):
    found = tuning.lag_distance(0.05, speed=200, dt=1 / RATES, smoother=smoother)
    assert found == pytest.approx(lags, abs=5e-4)


@each_smoother
@pytest.mark.parametrize("smooth_time", [0.02, 2])
def test_the_lag_is_the_gap_of_a_much_longer_run(smoother, smooth_time):
    settings = {"smooth_time": smooth_time, "dt": 1 / 60, "smoother": smoother}
    run = sd.simulate(target=lambda time: -3 * time, duration=200, precision="float64", **settings)
    assert tuning.lag_distance(speed=-3, **settings) == pytest.approx(run.gap[-1], rel=1e-6)


def test_float32_stalls_further_off_at_a_higher_frame_rate():
    distances = tuning.stall_distance(1, target=10_000, dt=[1 / 60, 1 / 240])
    assert distances == pytest.approx([0.0117, 0.0469], abs=5e-5)


@each_smoother
@pytest.mark.parametrize("precision", ["float32", "mono"])
@pytest.mark.parametrize("target", [0.1, -5000.3])
def test_a_much_longer_run_gets_no_nearer_than_the_stall_distance(smoother, precision, target):
    settings = {"smooth_time": 0.7, "target": target, "dt": 1 / 144, "precision": precision}
    run = sd.simulate(smoother, duration=100, **settings)
    assert tuning.stall_distance(smoother=smoother, **settings) == abs(run.gap[-1]) > 0


def test_your_own_smoother_is_measured_too():
    assert tuning.lag_distance(0.1, speed=6, dt=0.5, smoother=halfway) == pytest.approx(3)
    assert tuning.stall_distance(1, target=8, dt=0.1, smoother=lambda x, *_: (5, 0)) == 3


@pytest.mark.parametrize(
    "figure",
    [
        lambda a, b: tuning.arrival_time(a, within=b),
        lambda a, b: tuning.from_arrival_time(a, within=b, smoother="lerp"),
        lambda a, b: tuning.lerp_factor(a, dt=b),
        lambda a, b: tuning.from_lerp_factor(a, dt=b),
        lambda a, b: tuning.lag_distance(a, speed=2, dt=b),
        lambda a, b: tuning.stall_distance(a, target=1000, dt=b),
    ],
)
def test_arrays_broadcast_and_numbers_give_a_float(figure):
    rows, columns = [0.2, 0.9], [0.01, 0.02, 0.05]
    one_by_one = [[figure(row, column) for column in columns] for row in rows]
    assert type(one_by_one[0][0]) is float
    assert figure(np.c_[rows], columns) == pytest.approx(np.array(one_by_one), rel=1e-12)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tuning.half_life(-1), ValueError, "smooth_time must be 0 or more.*not -1"),
        (lambda: tuning.damp_time([1, math.nan]), ValueError, r"smooth_time\[1\].*not nan"),
        (lambda: tuning.damp_time([]), ValueError, "smooth_time.*one or more"),
        (lambda: tuning.from_half_life("1"), TypeError, "time must be a real number"),
        (lambda: tuning.arrival_time(1, within=0), ValueError, "within.*above 0.*not 0"),
        (lambda: tuning.arrival_time(1, within=1), ValueError, "within.*below 1, not 1"),
        (lambda: tuning.half_life(1, smoother="exakt"), ValueError, "Did you mean 'exact'"),
        (lambda: tuning.half_life(1, smoother=halfway), TypeError, "smoother must be one of"),
        (lambda: tuning.from_lerp_factor(1.5, dt=1), ValueError, "factor.*at most 1, not 1.5"),
        (lambda: tuning.from_lerp_rate(0), ValueError, "rate must be above 0"),
        (lambda: tuning.lerp_factor(1, dt=0), ValueError, "dt must be a positive"),
        (lambda: tuning.lerp_factor([1, 2], dt=[1, 2, 3]), ValueError, r"\(2,\), dt \(3,\)"),
        (lambda: tuning.lag_distance(1, speed=math.inf, dt=1), ValueError, "speed.*not inf"),
        (
            lambda: tuning.lag_distance(1, speed=1, dt=[1, 1e-6]),
            ValueError,
            "100,000 .*not 1,000,000",
        ),
        (lambda: tuning.stall_distance(1, target=1e39, dt=1), ValueError, "target.*float32"),
        (
            lambda: tuning.stall_distance(1, target=1, dt=1, precision="float64"),
            ValueError,
            "precision must be one of float32, mono",
        ),
    ],
)
def test_a_bad_argument_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("ratio", [0, 0.3, 0.999, 1, 8])
def test_a_spring_arrives_when_it_first_comes_near(ratio):
    spring, within = sd.Spring(ratio), np.array([0.5, 0.01])
    run = sd.simulate(spring, target=1, smooth_time=0.1, dt=1e-4, precision="float64")
    first = run.end_time[(run.gap <= within[:, np.newaxis]).argmax(axis=1)]
    assert tuning.arrival_time(0.1, within=within, smoother=spring) == pytest.approx(
        first, abs=1e-4
    )


def test_a_smoother_for_relative_targets_has_no_arrival():
    with pytest.raises(ValueError, match="not for a target that stands still"):
        tuning.half_life(1, smoother="exact_relative")


def test_a_mass_on_a_spring_converts_to_the_same_motion():
    stiffness, damping, mass = 170, 26, 3
    smooth_time, ratio = tuning.from_stiffness(stiffness, damping, mass)
    run = sd.simulate(
        sd.Spring(ratio), target=1, smooth_time=smooth_time, dt=1e-4, precision="float64"
    )
    force = stiffness * run.gap - damping * run.end_velocity
    acceleration = np.gradient(run.end_velocity, 1e-4)
    np.testing.assert_allclose((mass * acceleration)[1:-1], force[1:-1], atol=1e-3)


def test_duration_and_bounce_convert_as_in_flutter():
    smooth_times, ratios = tuning.from_bounce(0.5, [0.3, 0, -0.5])
    np.testing.assert_allclose(2 / smooth_times, [2 * np.pi / 0.5] * 3)
    np.testing.assert_allclose(ratios, [0.7, 1, 2])
    assert tuning.from_bounce(np.pi, 1) == (1, 0)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: tuning.from_stiffness(0, 1), "stiffness"),
        (lambda: tuning.from_stiffness(1, -1), "damping"),
        (lambda: tuning.from_stiffness(1, 1, 0), "mass"),
        (lambda: tuning.from_bounce(1, -1), "bounce"),
        (lambda: tuning.from_bounce(0, 0), "duration"),
    ],
)
def test_a_spring_that_cannot_be_is_refused(call, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        call()


@pytest.mark.parametrize("ratio", [0.02, 0.3, 1, 4, 20])
def test_a_spring_is_played_until_it_has_settled(ratio):
    spring = sd.Spring(ratio)
    lag = tuning.lag_distance(0.2, speed=10, dt=0.01, smoother=spring)
    assert lag == pytest.approx(10 * ratio * 0.2, rel=1e-6)
    assert tuning.stall_distance(0.2, target=100, dt=0.01, smoother=spring) < 0.01


def test_an_unclamped_lerp_is_played_until_it_stops_ringing():
    lag = tuning.lag_distance(0.01, speed=10, dt=0.0199, smoother="lerp_unclamped")
    assert lag == pytest.approx(10 * (0.01 - 0.0199))


@pytest.mark.parametrize(
    ("smoother", "words"),
    [
        (sd.Spring(0), "does not settle"),
        (sd.Spring(1e6), "does not settle"),
        ("lerp_unclamped", "does not settle"),
        ("exact_relative", "no arrival, lag or stall"),
    ],
)
def test_a_smoother_that_never_settles_has_no_lag(smoother, words):
    with pytest.raises(ValueError, match=words):
        tuning.lag_distance(0.01, speed=10, dt=0.02, smoother=smoother)
