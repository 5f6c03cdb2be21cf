"""The figures of LSBUGPG/SmoothDamp, and answers to the problems that people report."""

import math

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.inputs import KeyCycle
from smoothdamp.timing import Hitch, Unsteady, VSync

NO_NEUTRAL = {"input": KeyCycle(neutral=0), "duration": 3}

each_unity_precision = pytest.mark.parametrize("precision", ["float32", "mono"])


@each_unity_precision
@pytest.mark.parametrize(
    ("smoother", "dt", "also", "stops", "overshoots"),
    [
        ("gems", 0.03333, {}, [], (0.2661, 0.2510)),
        ("unity", 0.03333, {}, [42, 104], (0, 0)),
        ("unity", 0.01667, {}, [201], (0.2599, 0)),
        ("zero_check", 0.01667, {}, [81, 201], (0, 0)),
        ("zero_check", 0.03333, NO_NEUTRAL, [42, 73], None),
        ("zero_check", 0.01667, NO_NEUTRAL, [], (0.1308, 0.1195)),
        ("moving_target", 0.01667, NO_NEUTRAL, [81, 141], (0, 0)),
        ("moving_target", 0.0165, NO_NEUTRAL, [83, 144], None),
    ],
)
def test_the_key_press_runs_stop_and_overshoot_as_published(
    smoother, dt, also, stops, overshoots, precision
):
    settings = {"dt": dt, "max_speed": 20, "precision": precision, **also}
    assert sd.simulate(smoother, **settings).stops.tolist() == stops
    cell = sd.sweep(smoother, **settings)
    assert cell.stop_count == len(stops)
    if overshoots:
        assert [cell.overshoot_up, cell.overshoot_down] == pytest.approx(overshoots, abs=5e-5)


@each_unity_precision
def test_at_60_fps_the_distance_lands_exactly_on_zero(precision):
    on_target = sd.simulate(dt=0.01667, max_speed=20, precision=precision).distance == 0
    assert (np.flatnonzero(on_target[1:] & ~on_target[:-1]) + 1).tolist() == [80, 200]


@each_unity_precision
def test_the_final_fix_holds_still_where_the_first_attempt_jumps(precision):
    settings = {"dt": 0.0165, "max_speed": 20, "precision": precision, **NO_NEUTRAL}
    held = sd.simulate("moving_target", **settings).position
    jumped = sd.simulate("moving_target_snap", **settings).position
    assert held[83] == held[82]
    assert jumped[83] - jumped[82] == pytest.approx(-0.0790, abs=5e-5)


def test_unity_overshoots_upward_at_most_frame_rates_and_downward_at_none():
    result = sd.sweep(dt=np.linspace(1 / 240, 1 / 20, 150), max_speed=20)
    assert (result.overshoot_up > 0.01).mean().item() == pytest.approx(0.83, abs=0.005)
    assert not (result.overshoot_down > 0.01).any()


@pytest.mark.parametrize(("fps", "lag"), [(30, 6.850), (60, 8.314), (144, 9.320)])
def test_the_lag_behind_a_fast_target_depends_on_the_frame_rate(fps, lag):
    trace = sd.simulate(target=lambda time: 200 * time, smooth_time=0.05, dt=1 / fps, duration=1)
    assert trace.gap[-1] == pytest.approx(lag, abs=5e-4)


@pytest.mark.parametrize(
    "dt", [1 / 30, 1 / 60, 1 / 144, Unsteady(1 / 75, 1 / 50), Hitch(1 / 60), VSync()], ids=str
)
def test_exact_trails_a_fast_target_alike_under_any_timing(dt):
    trace = sd.simulate("exact", target=lambda time: 200 * time, smooth_time=0.05, dt=dt)
    assert trace.gap[trace.time > 1] == pytest.approx(10, abs=5e-4)


@pytest.mark.parametrize(("fps", "speed"), [(30, 7.398), (60, 8.585), (144, 9.338)])
def test_unity_cruises_below_its_maximum_speed(fps, speed):
    trace = sd.simulate(target=1000, max_speed=10, smooth_time=0.05, dt=1 / fps, duration=1)
    assert (trace.end_position[-1] - trace.position[-1]) * fps == pytest.approx(speed, abs=5e-4)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_exact_cruises_at_its_maximum_speed(fps):
    settings = {"max_speed": 10, "smooth_time": 0.05, "dt": 1 / fps, "duration": 1}
    trace = sd.simulate("exact", target=1000, **settings)
    assert (trace.end_position[-1] - trace.position[-1]) * fps == pytest.approx(10, abs=5e-4)


def test_a_pause_on_target_makes_a_nan_velocity_until_unity_6_3():
    assert math.isnan(sd.smooth_damp(5, 5, 2, 0.3, dt=0).velocity)
    assert sd.smooth_damp(5, 5, 2, 0.3, dt=0, smoother="unity_6_3") == (5, 2)


def test_exact_keeps_its_velocity_through_a_pause():
    assert sd.smooth_damp(5, 5, 2, 0.3, dt=0, smoother="exact", previous_target=5) == (5, 2)


@pytest.mark.parametrize("smoother", ["unity", "exact"])
def test_arriving_takes_several_smooth_times(smoother):
    trace = sd.simulate(smoother, target=1, dt=1e-4, duration=5, precision="float64")
    assert np.interp(1, trace.time, trace.position) == pytest.approx(0.594, abs=5e-4)
    times = np.interp([0.9, 0.99, 0.999], trace.position, trace.time)
    assert times == pytest.approx([1.945, 3.319, 4.617], abs=5e-4)


@pytest.mark.parametrize(("fps", "shortfall"), [(60, 0.0117), (240, 0.0469)])
def test_float32_stalls_short_of_a_far_target(fps, shortfall):
    trace = sd.simulate(target=10_000, dt=1 / fps, duration=30)
    assert trace.gap[-fps:] == pytest.approx(shortfall, abs=5e-5)
    assert trace.end_velocity[-1] != 0


@pytest.mark.parametrize(
    ("smoother", "fps", "covered"),
    [
        ("lerp", 30, 0.963),
        ("lerp", 120, 0.888),
        ("exponential", 30, 0.865),
        ("exponential", 120, 0.865),
    ],
)
def test_lerp_depends_on_the_monitor_and_exponential_does_not(smoother, fps, covered):
    smooth_time = sd.tuning.from_lerp_rate(20)
    trace = sd.simulate(smoother, target=1, smooth_time=smooth_time, dt=1 / fps, duration=0.1)
    assert trace.end_position[-1] == pytest.approx(covered, abs=5e-4)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_exponential_gives_the_feel_of_a_tenth_a_frame_at_60_fps_everywhere(fps):
    smooth_time = sd.tuning.from_lerp_factor(0.1, dt=1 / 60)
    assert smooth_time == pytest.approx(0.1582, abs=5e-5)
    trace = sd.simulate("exponential", target=1, smooth_time=smooth_time, dt=1 / fps, duration=0.5)
    assert trace.gap == pytest.approx(0.9 ** (60 * trace.end_time), abs=1e-6)


def test_axes_smoothed_alone_beat_the_maximum_speed_but_a_vector_does_not():
    def top_speed(kernel):
        position, velocity, speeds = np.zeros(2), np.zeros(2), []
        for _ in range(600):
            position, velocity = kernel(position, [100, 100], velocity, 1, 1, dt=1 / 120)
            speeds.append(np.hypot(*velocity))
        return max(speeds)

    assert 1.4 < top_speed(sd.smooth_damp) <= math.sqrt(2)
    assert 0.99 < top_speed(sd.smooth_damp_vector) <= 1


@pytest.mark.parametrize("turns", [0, 25, -25])
@pytest.mark.parametrize("period", [360, math.tau])
def test_an_angle_turns_the_short_way_round(period, turns):
    degree = period / 360
    start = 179 * degree + turns * period
    trace = sd.simulate(target=-179 * degree, position=start, period=period, smooth_time=0.1)
    assert (trace.end_position >= trace.position).all()
    assert (trace.end_position[-1] - start) / degree == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize("kernel", [sd.smooth_damp, sd.smooth_damp_angle])
def test_on_target_unity_coasts_upward_and_stops_dead_downward(kernel):
    upward = kernel(10, 10, 1, 1, dt=1 / 60)
    assert upward.position > 10
    assert upward.velocity > 0.9
    assert kernel(10, 10, -1, 1, dt=1 / 60) == (10, 0)
