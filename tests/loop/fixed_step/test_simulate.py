import numpy as np
import pytest
from matplotlib import pyplot

import smoothdamp as sd
from smoothdamp.loop import Clock, simulate

UNSTEADY = sd.timing.Unsteady(1 / 200, 1 / 25)
SPEED = 7.0


def cruise(time):
    return SPEED * time


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("mode", "late"), [("extrapolate", 0), ("ahead", 0), ("interpolate", 0.02)]
)
def test_a_body_at_constant_speed_is_drawn_on_time_or_one_step_late(mode, late, seed):
    run = simulate(dt=UNSTEADY, motion=cruise, interpolation=mode, seed=seed)
    np.testing.assert_allclose(run.time, UNSTEADY.frames(4, seed).cumsum(), rtol=1e-13)
    np.testing.assert_allclose(run.body, cruise(np.maximum(run.time - late, 0)), rtol=0, atol=1e-9)
    assert (run.jitter, run.latency, run.lost_time) == (0, late, 0)
    assert run.peak_error == pytest.approx(SPEED * late, abs=1e-9)


def test_only_extrapolation_runs_past_a_hard_stop():
    modes = ("none", "interpolate", "ahead", "extrapolate")
    *others, extrapolated = (simulate(dt=1 / 240, interpolation=mode) for mode in modes)
    assert [run.body.max() for run in others] == pytest.approx([25] * 3)
    # Four frames end before the next step finds that it has stopped.
    assert extrapolated.body.max() == pytest.approx(25 + 10 * 4 / 240)
    assert extrapolated.peak_error == pytest.approx(10 * 4 / 240)
    assert extrapolated.body[-1] == pytest.approx(25)


@pytest.mark.parametrize("motion", [None, cruise, sd.inputs.Sine(0.5)])
@pytest.mark.parametrize("dt", [UNSTEADY, 1 / 144])
def test_no_interpolation_is_diagnosed_as_a_fixed_step(dt, motion):
    run = simulate(dt=dt, motion=motion)
    diagnosis = sd.jitter.diagnose(run.time, run.body)
    assert diagnosis.cause == "fixed_step"
    assert diagnosis.fixed_dt == pytest.approx(0.02, rel=0.01)


@pytest.mark.parametrize(
    "motion",
    [3, sd.inputs.Jump(0.51), sd.inputs.Sine(2), sd.inputs.Samples([5, 6, 9], [1, 4, 0]), np.cos],
)
def test_motion_is_read_as_a_target_is(motion):
    trace = sd.simulate(target=motion, dt=0.02, duration=4, precision="float64")
    run = simulate(motion=motion, dt=0.02)
    np.testing.assert_allclose([run.body, run.truth], [trace.target] * 2, atol=1e-12)


def test_the_camera_steps_toward_the_drawn_body_by_the_games_dt():
    camera = {"smooth_time": 0.1, "max_speed": 8}
    run = simulate(dt=UNSTEADY, clock=Clock(late=True), **camera)
    expected = sd.follow(run.body, dt=run.dt, position=0, **camera).position
    np.testing.assert_array_equal(run.camera, expected)


def test_the_exact_camera_trails_a_smooth_body_as_the_continuous_solution_does():
    run = simulate(
        dt=UNSTEADY, motion=cruise, interpolation="ahead", smoother="exact", precision="float64"
    )
    x = 2 * run.time / 0.2
    np.testing.assert_allclose(run.screen, SPEED * 0.2 * (1 - (1 + x / 2) * np.exp(-x)), atol=1e-9)


def test_a_camera_in_the_fixed_loop_moves_the_shake_from_the_body_to_the_world():
    frame, fixed = (simulate(motion=cruise, camera_loop=loop) for loop in ("frame", "fixed"))
    assert fixed.screen_jitter < frame.screen_jitter / 5
    assert fixed.camera_jitter > frame.camera_jitter * 5
    assert (np.diff(fixed.camera, prepend=0) == 0).tolist() == (fixed.steps == 0).tolist()


def test_screen_jitter_is_the_jitter_of_a_sweep():
    dt = sd.timing.Recorded([0.02, 0, 0.01, 0.05, 0])
    shared = {"dt": dt, "smoother": "gems", "smooth_time": 0.05, "precision": "float64"}
    run = simulate(motion=cruise, interpolation="ahead", **shared)
    expected = sd.sweep(target=cruise, metrics="jitter", **shared).jitter.item()
    assert run.screen_jitter == pytest.approx(expected, rel=1e-4)
    assert expected > 0


def test_time_lost_to_a_cap_is_reported_apart_from_jitter():
    hitch = sd.timing.Hitch(1 / 60, every=2, length=0.5)
    run = simulate(dt=hitch, duration=3, motion=cruise, interpolation="ahead")
    assert run.lost_time == pytest.approx(0.5 - 1 / 3)
    assert run.body[-1] == pytest.approx(cruise(run.time[-1] - run.lost_time))
    assert (run.jitter, run.peak_error) == pytest.approx((0, 0), abs=1e-9)
    assert "166.67 ms to a cap in 1 frame," in repr(run)
    assert "cap" not in repr(simulate())


def test_a_scaled_clock_slows_the_body_and_is_no_jitter():
    run = simulate(
        dt=UNSTEADY, motion=cruise, interpolation="interpolate", clock=Clock(time_scale=0.5)
    )
    assert run.body[-1] == pytest.approx(cruise(run.time[-1] / 2 - 0.02))
    assert (run.jitter, run.latency) == (0, 0.04)


def test_a_pause_is_no_frame_without_a_step_and_a_nan_camera_is_reported():
    run = simulate(dt=sd.timing.Recorded([0, 0.02]), motion=cruise)
    assert (run.no_step, run.jitter) == (0, 0)
    assert "NaN" in repr(run)


@pytest.mark.parametrize("camera_loop", ["frame", "fixed"])
def test_a_run_may_end_before_the_first_step(camera_loop):
    run = simulate(dt=0.005, duration=0.01, motion=cruise, camera_loop=camera_loop)
    assert (run.no_step, run.body.tolist(), run.camera.tolist()) == (2, [0, 0], [0, 0])


def test_a_run_is_read_only_and_its_settings_repeat_it():
    run = simulate(dt=UNSTEADY, seed=4, interpolation="ahead")
    assert simulate(**run.settings).to_dataframe().equals(run.to_dataframe())
    with pytest.raises(ValueError, match="read-only"):
        run.body[0] = 1


def test_the_plot_draws_the_run_and_marks_capped_frames():
    run = simulate(dt=sd.timing.Hitch(1 / 60, every=1.5, length=0.5))
    drawing = run.plot()
    pyplot.close(drawing.figure)
    for name in ("body", "camera", "screen", "steps"):
        np.testing.assert_array_equal(
            drawing.artists[name].get_data(), [run.time, getattr(run, name)]
        )
    assert drawing.artists["capped"].get_xdata() == pytest.approx([2, 3.5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"interpolation": "interpolated"}, "Did you mean 'interpolate'"),
        ({"camera_loop": "physics"}, "camera_loop must be one of frame, fixed"),
        ({"fixed_dt": 0}, "fixed_dt must be a positive"),
        ({"fixed_dt": 1e-9}, "4e.09 fixed steps; the limit"),
        ({"dt": 1e-9}, "frames; the limit"),
        ({"dt": 9}, "no frames"),
        ({"dt": np.full(3, 0.01)}, "Recorded"),
        ({"duration": None}, "duration must be a positive"),
        ({"smooth_time": -1}, "smooth_time must be"),
        ({"clock": "late"}, "clock must be a loop.Clock"),
        ({"motion": sd.inputs.KeyCycle()}, "motion must be a function"),
        ({"motion": 1e300}, "float32 ends at"),
        ({"motion": sd.inputs.Sine}, "call it"),
        ({"motion": sd.inputs.Samples([0, 1], [0, 1])}, "span 1 s"),
        ({"motion": lambda time: time * np.nan}, "motion function must return finite"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        simulate(**arguments)
