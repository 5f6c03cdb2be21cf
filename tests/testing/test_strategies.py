"""The public strategies."""

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

import smoothdamp as sd
from smoothdamp.testing import strategies

SEARCH = settings(max_examples=2000, phases=[Phase.generate])


@pytest.mark.parametrize(
    "is_thin",
    [
        lambda s: s.current == s.target and s.velocity != 0,
        lambda s: s.dt == 0,
        lambda s: s.previous_target < s.current < s.target,
    ],
    ids=["on target", "paused", "passed"],
)
def test_states_reach_the_thin_sets(is_thin):
    assert is_thin(find(strategies.states(), is_thin, settings=SEARCH))


@given(strategies.states(smooth_time=0.3, max_speed=(2, 3), fps=50))
def test_a_state_is_a_step_within_its_ranges(state):
    assert state.smooth_time == 0.3
    assert 2 <= state.max_speed <= 3
    assert state.dt in (0, 0.02)
    assert np.isfinite(sd.smooth_damp(**state._asdict(), smoother="exact")).all()


@given(strategies.timings(fps=(30, 144)))
def test_every_frame_of_a_timing_is_within_its_rates(dt):
    rates = 1 / sd.simulate(dt=dt, precision="float64").dt
    assert 29.999 < rates.min() <= rates.max() < 144.001


def test_timings_pause_on_request():
    def pauses(dt):
        return 0 in sd.simulate(dt=dt).dt

    assert pauses(find(strategies.timings(pauses=True), pauses, settings=SEARCH))


@given(strategies.scenarios(smooth_time=0.2, max_speed=np.inf, period=360))
def test_a_scenario_is_a_run_from_rest(scenario):
    trace = sd.simulate("book", **scenario)
    assert (trace.settings["smooth_time"], trace.settings["period"]) == (0.2, 360)
    assert trace.velocity[0] == 0
    assert trace.end_velocity.any()


def test_a_bad_range_is_refused_before_anything_is_drawn():
    with pytest.raises(ValueError, match="fps must be"):
        strategies.timings(fps=0)
