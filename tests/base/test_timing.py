"""Unsteady frame times."""

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync
from tests import twin
from tests.helpers import assert_same_bits, each_precision, using_backend

RANDOM = [Unsteady(0.01, 0.03), VSync(miss=0.4)]
FIXED = [Hitch(0.02, every=0.7), Recorded([0.01, 0, 0.035])]

each_timing = pytest.mark.parametrize("timing", RANDOM + FIXED, ids=repr)


def test_unsteady_frames_are_spread_evenly_between_the_bounds():
    frames = Unsteady(0.01, 0.03).frames(2000)
    assert 0.01 <= frames.min() < frames.max() <= 0.03
    counts, _ = np.histogram(frames, 10, (0.01, 0.03))
    assert counts / len(frames) == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize("miss", [0, 0.05, 0.5, 1])
def test_vsync_takes_two_periods_for_the_share_that_it_misses(miss):
    periods = VSync(128, miss).frames(1000) * 128
    assert set(periods) <= {1, 2}
    assert (periods == 2).mean() == pytest.approx(miss, rel=0.05)


@pytest.mark.parametrize("timing", RANDOM, ids=repr)
def test_random_frames_are_independent_of_nearby_frames_and_seeds(timing):
    runs = [timing.frames(2000, seed) for seed in (0, 1, 2, 2**32)]
    shifted = [run[lag : lag + 50_000] for run in runs for lag in (0, 1, 2, 32)]
    assert np.corrcoef(shifted) == pytest.approx(np.eye(len(shifted)), abs=0.025)


@pytest.mark.parametrize("timing", FIXED, ids=repr)
def test_the_seed_does_not_change_a_timing_that_is_not_random(timing):
    assert_same_bits(timing.frames(3, seed=8), timing.frames(3))


def test_hitches_start_within_half_a_frame_of_each_interval():
    frames = Hitch(1 / 60, every=0.73, length=0.1).frames(73.5)
    assert set(frames) == {1 / 60, 0.1}
    starts = (frames.cumsum() - frames)[frames == 0.1]
    assert starts == pytest.approx(0.73 * np.arange(1, 101), abs=1 / 120 + 1e-9)


def test_a_recording_repeats_with_its_pauses():
    assert Recorded([0.25, 0, 0.5]).frames(1.7).tolist() == [0.25, 0, 0.5] * 2 + [0.25]


def test_a_recording_played_for_its_duration_is_itself():
    recording = Recorded(np.linspace(0.005, 0.03, 100))
    assert_same_bits(recording.frames(recording.duration), recording.dt)


@each_timing
def test_a_run_is_the_frames_of_a_longer_one_whose_midpoints_fall_within_it(backend, timing):
    longer = timing.frames(10, seed=3)
    for duration in np.linspace(0.1, 3, 60):
        expected = twin.frames(twin.PRECISIONS["float64"], longer, duration)
        assert_same_bits(timing.frames(duration, seed=3), expected, duration)


@each_timing
def test_every_back_end_draws_the_same_frames(backend, timing):
    with using_backend("portable"):
        expected = timing.frames(20, seed=2**63 - 1)
    assert_same_bits(timing.frames(20, seed=2**63 - 1), expected)


@each_timing
@each_precision
def test_simulate_plays_the_same_frames_as_its_precision_stores_them(timing, precision):
    stored = timing.frames(20, seed=4).astype(twin.PRECISIONS[precision].variables)
    assert_same_bits(sd.simulate(dt=timing, duration=20, seed=4, precision=precision).dt, stored)
