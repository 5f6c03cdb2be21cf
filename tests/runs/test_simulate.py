"""One run, and the Trace that records it."""

import dataclasses
import functools
import itertools
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smoothdamp as sd
from smoothdamp._base import checks
from smoothdamp.inputs import Jump, KeyCycle, Samples, Sine
from smoothdamp.timing import Hitch, Recorded, Timing, Unsteady, VSync
from tests import twin
from tests.helpers import (
    assert_same_bits,
    assert_same_run,
    each_precision,
    each_smoother,
    limit_for,
)

KEYS = KeyCycle(0.4, 0.3, 0.2, change_velocity=7)
PATH = Samples([2, 2.25, 2.5, 3.5, 4], [1, -3, -3, 2.5, 0])
TIMINGS = [
    0.0213,
    Unsteady(0.005, 0.04),
    Hitch(0.02, every=0.5, length=0.15),
    VSync(60, miss=0.3),
    Recorded([0.016, 0.05, 0, 0.007, 0.02]),
]


def parabola(time):
    return 1 + time * (2 - 3 * time)


SIGNALS = [0.75, Jump(0.31), Sine(1.3), PATH, parabola]
DRIVES = [
    *({"input": s, "targeting": t} for s in [KEYS, *SIGNALS] for t in ("relative", "absolute")),
    *({"target": signal} for signal in SIGNALS),
]


def as_function(signal, dt, seed, precision):
    """A signal as the twin takes it."""
    if isinstance(signal, float):
        return lambda time: signal
    if isinstance(signal, Jump):
        return lambda time: time >= signal.at
    if isinstance(signal, Sine | Samples):
        # Their last bit is the core's to choose; test_inputs.py holds their values.
        alone = sd.simulate(target=signal, dt=dt, duration=2, seed=seed, precision=precision)
        return dict(
            zip([0, *alone.end_time], [alone.previous_target[0], *alone.target], strict=True)
        ).get
    return signal


@functools.cache
def twin_run(*, dt, duration, precision, seed=0, **settings):
    for name in settings.keys() & {"input", "target"}:
        settings[name] = as_function(settings[name], dt, seed, precision)
    frames = dt.frames(duration + 1, seed) if isinstance(dt, Timing) else dt
    return twin.simulate(dt=frames, duration=duration, precision=precision, **settings)


def assert_matches_twin(**settings):
    assert_same_run(sd.simulate(**settings), twin_run(**settings))


@each_smoother
@each_precision
def test_each_smoother_runs_as_in_the_twin(backend, smoother, precision):
    for targeting, period in itertools.product(["relative", "absolute"], [None, 1.7]):
        assert_matches_twin(
            smoother=smoother,
            precision=precision,
            input=KEYS,
            targeting=targeting,
            period=period,
            dt=0.0213,
            duration=1.5,
            smooth_time=0.15,
            max_speed=float(limit_for(smoother, 1.5)),
        )


@pytest.mark.parametrize("dt", TIMINGS, ids=repr)
@each_precision
def test_each_signal_targeting_and_timing_runs_as_in_the_twin(backend, dt, precision):
    for drive, period in itertools.product(DRIVES, [None, 2.2]):
        assert_matches_twin(
            smoother="moving_target_gems",
            precision=precision,
            period=period,
            dt=dt,
            duration=1.4,
            smooth_time=0.2,
            position=0.3,
            velocity=-4,
            seed=5,
            **drive,
        )


def zero_or_up_to(high, least=checks.FLOAT32_TINY):
    """Smaller positive numbers are refused."""
    return st.just(0.0) | st.floats(least, high)


phase = st.sampled_from([0, 0.125, 0.25]) | st.floats(0.001, 0.5)
key_cycles = st.builds(
    KeyCycle,
    positive=st.floats(0.001, 0.5),
    negative=phase,
    neutral=phase,
    change_velocity=zero_or_up_to(40) | st.just(math.inf),
    snap=st.booleans(),
)


@each_precision
@given(
    smoother=st.sampled_from(list(twin.SMOOTHERS)),
    settings=st.fixed_dictionaries(
        {
            "input": key_cycles,
            "targeting": st.sampled_from(["relative", "absolute"]),
            "speed": st.floats(-50, 50),
            "dt": st.sampled_from([1 / 32, *TIMINGS]) | st.floats(0.01, 0.2),
            "duration": st.floats(0.2, 1.5),
            "smooth_time": zero_or_up_to(2, least=1e-15),
            "position": st.floats(-1e4, 1e4),
            "velocity": st.floats(-100, 100),
            "period": st.none() | st.floats(0.1, 400),
            "seed": st.integers(0, 2**63 - 1),
        }
    ),
    max_speed=zero_or_up_to(100),
)
def test_any_key_cycle_runs_as_in_the_twin(backend, precision, smoother, settings, max_speed):
    max_speed = float(limit_for(smoother, max_speed))
    settings = settings | {"smoother": smoother, "precision": precision, "max_speed": max_speed}
    # Not through the cache, to which 0.0 and -0.0 are one key.
    assert_same_run(sd.simulate(**settings), twin_run.__wrapped__(**settings))


@pytest.mark.parametrize("dt", [1 / 64, Recorded([1 / 64])], ids=repr)
@pytest.mark.parametrize("frames", [1, 31, 32, 33, 64, 65, 256, 257])
def test_a_run_may_end_on_any_frame(backend, dt, frames):
    assert_matches_twin(input=KEYS, dt=dt, duration=frames / 64, precision="float32")


@pytest.mark.parametrize(("duration", "frames"), [(1.25, 2), (1.75, 4), (1.3, 3), (0.26, 1)])
def test_a_steady_run_rounds_its_frame_count_half_to_even(duration, frames):
    assert len(sd.simulate(dt=0.5, duration=duration)) == frames


@pytest.mark.parametrize(("duration", "frames"), [(1.25, 2), (1.75, 3), (1.76, 4)])
def test_an_unsteady_run_has_the_frames_whose_midpoint_is_before_its_end(duration, frames):
    assert len(sd.simulate(dt=Recorded([0.5]), duration=duration)) == frames


def test_the_defaults_are_the_key_press_scenario():
    assert_same_run(sd.simulate(), twin.simulate(input=KeyCycle(), dt=1 / 60, duration=4))


@pytest.mark.parametrize(
    ("settings", "duration", "position"),
    [
        ({"input": KeyCycle(1, 2, 0.25)}, 3.5, 0),
        ({"input": PATH}, 2, 0),
        ({"target": PATH}, 2, 1),
        ({"target": 3}, 4, 0),
        ({"target": parabola}, 4, 0),
    ],
)
def test_the_duration_and_start_default_to_suit_the_signal(settings, duration, position):
    trace = sd.simulate(dt=0.125, **settings)
    assert (trace.end_time[-1], trace.position[0]) == (duration, position)


def test_a_pause_on_target_makes_a_nan_without_a_warning():
    with np.errstate(all="raise"):
        trace = sd.simulate(target=0, dt=Recorded([0.02, 0]), duration=0.1)
    assert np.isnan(trace.end_velocity).tolist() == (trace.dt == 0).tolist()


def test_stops_leave_out_frames_that_were_still_already():
    trace = sd.simulate(target=0, velocity=-1, duration=0.1)
    assert trace.guard.all()
    assert trace.stops.tolist() == [1]


@pytest.mark.parametrize("settings", [{}, {"target": PATH, "dt": VSync(), "seed": 3, "period": 5}])
def test_a_traces_settings_repeat_it(settings):
    trace = sd.simulate("gems", smooth_time=0.3, **settings)
    assert_same_run(sd.simulate(**trace.settings), trace)


def test_a_trace_cannot_be_changed():
    trace = sd.simulate()
    with pytest.raises(ValueError, match="read-only"):
        trace.position[1] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        trace.position = None


def test_a_trace_pickles():
    trace = sd.simulate(dt=VSync())
    copy = pickle.loads(pickle.dumps(trace))
    assert_same_run(copy, trace)
    assert copy.settings == trace.settings


def test_a_dataframe_has_every_column():
    expected = vars(twin.simulate(input=KeyCycle(), dt=0.1, duration=4))
    table = sd.simulate(dt=0.1).to_dataframe()
    assert set(table.columns) == set(expected)
    for name, column in expected.items():
        assert_same_bits(table[name], column, name)
