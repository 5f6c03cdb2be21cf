"""What people report about fixed-step physics."""

import numpy as np
import pytest

import smoothdamp as sd

WOBBLE = np.array([6.854, 7.423, 6.691, 6.707, 7.045, 7.346, 6.513]) / 1000


def cruise(time):
    return 10 * time


@pytest.mark.parametrize(("fps", "phases"), [(60, 6), (120, 12), (144, 72), (240, 24)])
def test_a_50_hz_body_is_up_to_a_step_late_or_with_interpolation_exactly_one(fps, phases):
    rough = sd.loop.simulate(dt=1 / fps, motion=cruise)
    late = rough.time - rough.body / 10
    np.testing.assert_allclose(rough.lag, late, atol=1e-12)
    assert sorted(set(np.round(late / 0.02 * phases, 6))) == list(range(phases))
    assert rough.jitter == pytest.approx(0.02 * np.std(np.arange(phases) / phases), rel=0.01)
    assert (rough.no_step, rough.several_steps) == (4 * (fps - 50), 0)

    smooth = sd.loop.simulate(dt=1 / fps, motion=cruise, interpolation="interpolate")
    late = smooth.time - smooth.body / 10
    np.testing.assert_allclose(late[smooth.time > 0.02], 0.02, atol=1e-12)


def wobbling(**options):
    return sd.loop.simulate(
        dt=sd.timing.Recorded(WOBBLE), motion=cruise, interpolation="ahead", **options
    )


def test_a_wobble_in_dt_is_harmless_if_frames_are_shown_as_they_were_measured():
    assert wobbling().peak_error < 1e-9


def test_a_wobble_in_dt_shows_on_a_screen_that_refreshes_evenly():
    run = wobbling(duration=WOBBLE.sum())
    error = run.body - cruise(np.arange(1, 8) / 144)
    np.testing.assert_allclose(error, cruise(np.cumsum(WOBBLE - 1 / 144)), atol=1e-12)
    assert np.ptp(error) == pytest.approx(0.00502, abs=5e-6)  # units, or 0.502 ms


def test_a_wobble_in_dt_shows_when_dt_is_the_previous_frames():
    run = wobbling(clock=sd.loop.Clock(late=True))
    np.testing.assert_allclose(run.lag[:7], WOBBLE - WOBBLE[0], atol=1e-12)
    assert run.peak_error == pytest.approx(10 * (7.423 - 6.854) / 1000)
    assert run.jitter == pytest.approx(np.cov(WOBBLE, aweights=WOBBLE, ddof=0) ** 0.5, rel=0.002)


def test_a_60_hz_accumulator_keeps_step_only_with_a_perfect_60_hz_screen():
    result = sd.loop.sweep(dt=[1 / 60, 1 / 59.94], fixed_dt=1 / 60, duration=60)
    assert result.no_step.values.tolist() == [0, 0]
    assert result.several_steps.values.tolist() == [0, 3]


@pytest.mark.parametrize("refresh", [60, 59.94])
def test_timer_noise_gives_a_60_hz_accumulator_frames_with_no_step_and_with_two(refresh):
    read = np.arange(1, 3601) / refresh + np.random.default_rng(0).uniform(-1e-4, 1e-4, 3600)
    dt = sd.timing.Recorded(np.diff(read, prepend=0))
    run = sd.loop.simulate(dt=dt, fixed_dt=1 / 60, duration=dt.duration)

    accumulator, counts = 0.0, []
    for frame in dt.dt:
        steps, accumulator = divmod(accumulator + frame, 1 / 60)
        counts.append(steps)
    assert (run.no_step, run.several_steps) == (counts.count(0), counts.count(2))
    # At 60 Hz every frame ends on a step's edge; at 59.94 only those near the three crossings.
    assert run.no_step > 800 if refresh == 60 else 0 < run.no_step < 20
