"""Bad input is refused, in words that name the argument, its value and what is allowed."""

import re
from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.inputs import Jump, KeyCycle, Samples, Sine
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync
from tests import twin

BAD_VALUES = {
    "smoother": ["spring"],
    "precision": ["half"],
    "targeting": ["sideways"],
    "input": [nan, inf],
    "speed": [nan, -inf],
    "target": [nan, inf],
    "dt": [nan, inf, 0, -0.02, 1e-60],
    "duration": [nan, inf, 0, -4],
    "smooth_time": [nan, inf, -0.5],
    "max_speed": [nan, -0.5, -inf],
    "position": [nan, inf],
    "velocity": [nan, -inf],
    "period": [nan, inf, 0, -360],
    "seed": [-1, 2**64],
}
GOOD_VALUES = dict.fromkeys(BAD_VALUES, 1) | {
    "smoother": "gems",
    "precision": "mono",
    "targeting": "absolute",
}
STEP = {"current": [0, 0], "target": [1, 2], "velocity": 0, "smooth_time": 1, "dt": 0.02}

each_entry_point = pytest.mark.parametrize("run", [sd.simulate, sd.sweep])
each_kernel = pytest.mark.parametrize(
    "kernel", [sd.smooth_damp, sd.smooth_damp_angle, sd.smooth_damp_vector]
)


def refused(error, *words):
    """Expects the error, with a message of one line that has all the words."""
    wanted = "".join(f"(?=.*{re.escape(str(word))})" for word in words)
    return pytest.raises(error, match=rf"\A{wanted}.*\Z")


# ---- Settings of simulate and sweep ----


@pytest.mark.parametrize(
    ("name", "value"), [(name, value) for name, values in BAD_VALUES.items() for value in values]
)
def test_a_value_out_of_range_is_named_alone_or_in_a_list(name, value):
    with refused(ValueError, name, value, "must be"):
        sd.simulate(**{name: value})
    with refused(ValueError, name, value, "must be"):
        sd.sweep(**{name: [GOOD_VALUES[name], value]})


@each_entry_point
@pytest.mark.parametrize("name", BAD_VALUES)
def test_a_value_of_the_wrong_type_is_named(run, name):
    for value in (1j, True, b"1", {1}, 1 if isinstance(GOOD_VALUES[name], str) else "1"):
        with refused(TypeError, name, repr(value), "must be"):
            run(**{name: value})


@each_entry_point
@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"smoother": "Unity"}, ValueError, ["Did you mean 'unity'"]),
        ({"smoother": "zerocheck"}, ValueError, ["Did you mean 'zero_check'"]),
        ({"precision": "flaot32"}, ValueError, ["Did you mean 'float32'"]),
        ({"targeting": "absolut"}, ValueError, ["Did you mean 'absolute'"]),
        ({"seed": 1.5}, TypeError, ["seed", "whole number", 1.5]),
        ({"dt": None}, TypeError, ["dt", None]),
        ({"smoother": "book", "max_speed": 20}, ValueError, ["book", "max_speed", 20]),
        ({"target": 1, "input": 1}, ValueError, ["target", "with input"]),
        ({"target": 1, "targeting": "relative"}, ValueError, ["target", "with targeting"]),
        ({"target": 1, "speed": 2}, ValueError, ["target", "with speed"]),
        ({"target": KeyCycle()}, TypeError, ["target", "KeyCycle()", "input"]),
        ({"input": KeyCycle}, TypeError, ["input", "call it"]),
        ({"input": VSync()}, TypeError, ["input", "VSync()"]),
        ({"dt": Sine(1)}, TypeError, ["dt", "Sine"]),
        ({"dt": 1, "duration": 0.5}, ValueError, ["duration", 0.5, "no frames"]),
        ({"dt": Unsteady(9, 10)}, ValueError, ["duration", "no frames"]),
        ({"dt": Recorded([9, 0.01])}, ValueError, ["duration", "no frames"]),
        (
            {"target": Samples([1, 3], [0, 1]), "duration": 2.5},
            ValueError,
            ["duration", "2 s", 2.5],
        ),
        ({"position": 1e39}, ValueError, ["position", "1e+39", "float64"]),
        ({"position": 10**400}, ValueError, ["position", "finite"]),
        ({"target": Samples([0, 1], [0, 1e39])}, ValueError, ["target", "1e+39", "float64"]),
        ({"period": 1e-60}, ValueError, ["period", "1e-60"]),
        ({"target": lambda time: time * nan}, ValueError, ["target", "finite", "nan"]),
        ({"input": lambda time: time[1:]}, ValueError, ["input", "a value for each time"]),
        ({"input": lambda time: None}, TypeError, ["input", None]),
    ],
)
def test_settings_that_cannot_make_a_run_are_explained(run, settings, error, words):
    with refused(error, *words):
        run(**settings)


@pytest.mark.parametrize(
    ("name", "advice"), [("dt", "Recorded"), ("target", "Samples"), ("smooth_time", "sweep")]
)
def test_simulate_points_from_an_array_to_what_was_meant(name, advice):
    with refused(TypeError, name, advice):
        sd.simulate(**{name: np.array([0.01, 0.02])})


@pytest.mark.parametrize("name", [*BAD_VALUES, "metrics"])
def test_an_empty_list_is_refused(name):
    for empty in ([], range(0), np.empty(0)):
        with refused(ValueError, name, "empty"):
            sd.sweep(**{name: empty})


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"dt": [0.02, 0.01, 0.02]}, ValueError, ["dt", "duplicate", 0.02]),
        ({"smoother": ["gems", "gems"]}, ValueError, ["smoother", "duplicate", "gems"]),
        ({"input": [Jump(1), Jump(1.0)]}, ValueError, ["input", "duplicate", "Jump"]),
        ({"input": [np.sin, np.sin]}, ValueError, ["input", "duplicate", "sin"]),
        ({"speed": np.ones((2, 3))}, ValueError, ["speed", "flat", "(2, 3)"]),
        ({"speed": [[1, 2], [3]]}, TypeError, ["speed", "[1, 2]"]),
        ({"speed": np.ma.array([1, 2], mask=[0, 1])}, ValueError, ["speed", "masked"]),
        ({"smoother": ["gems", "book"], "max_speed": [inf, 3]}, ValueError, ["book", "max_speed"]),
        ({"dt": [0.01, 1], "duration": [4, 0.25]}, ValueError, ["no frames"]),
        ({"metrics": ["peak_sped"]}, ValueError, ["metrics", "Did you mean 'peak_speed'"]),
        ({"tolerance": -1}, ValueError, ["tolerance", -1]),
        ({"tolerance": nan}, ValueError, ["tolerance", nan]),
        ({"threads": 0}, ValueError, ["threads", 0]),
        ({"threads": 1.5}, TypeError, ["threads", 1.5]),
        ({"executor": 4}, TypeError, ["executor", 4]),
        ({"executor": ThreadPoolExecutor}, TypeError, ["executor"]),
        ({"executor": object(), "threads": 2}, ValueError, ["threads", "executor"]),
        ({"progress": "yes"}, TypeError, ["progress", "yes"]),
    ],
)
def test_a_sweep_that_cannot_be_made_is_explained(settings, error, words):
    with refused(error, *words):
        sd.sweep(**settings)


def test_every_cell_is_checked_before_any_is_played():
    with refused(ValueError, "book"):
        sd.sweep(["gems", "book"], max_speed=1, input=lambda time: pytest.fail("work started"))


# ---- Limits ----


@each_entry_point
@pytest.mark.parametrize(
    ("dt", "duration", "size"),
    [
        (1, 50_000_004, "50,000,004"),
        (1e-30, 4, "4e+30"),
        (Unsteady(0.01, 0.03), 2e6, "100,000,000"),
        (VSync(1e9, 0), 4, "4,000,000,000"),
        (Hitch(1e-9, 2, 1), 4, "3,000,000,00"),
        (Recorded([0] * 999 + [1]), 1e5, "100,000,000"),
    ],
)
def test_a_run_of_over_50_million_frames_is_refused(run, dt, duration, size):
    with refused(ValueError, size, "50,000,000"):
        run(dt=dt, duration=duration)


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({"seed": range(200_000_001)}, "200,000,001"),
        ({"seed": range(10**20)}, "100,000,000,000,000,000,000"),
        ({"seed": range(1000), "speed": range(1000), "velocity": range(201)}, "201,000,000"),
    ],
)
def test_a_sweep_of_over_200_million_runs_is_refused(settings, size):
    with refused(ValueError, size, "200,000,000"):
        sd.sweep(**settings)


# ---- Inputs and timings ----


@pytest.mark.parametrize(
    ("make", "arguments", "error", "words"),
    [
        (KeyCycle, (0, 0, 0), ValueError, ["KeyCycle", "no length"]),
        (KeyCycle, (1e-60, 0, 0), ValueError, ["KeyCycle", "no length"]),
        (KeyCycle, (-1,), ValueError, ["positive", -1]),
        (KeyCycle, (1, nan), ValueError, ["negative", nan]),
        (KeyCycle, (1, 1, inf), ValueError, ["neutral", inf]),
        (KeyCycle, (1, 1, 1, -3), ValueError, ["change_velocity", -3]),
        (KeyCycle, (1, 1, 1, 3, "no"), TypeError, ["snap", "'no'"]),
        (Jump, (nan,), ValueError, ["Jump's at", nan]),
        (Sine, (0,), ValueError, ["frequency", 0]),
        (Sine, ("1",), TypeError, ["frequency", "'1'"]),
        (Samples, ([0], [1]), ValueError, ["at least 2"]),
        (Samples, ([0, 1], [1, 2, 3]), ValueError, ["2 times", "3 values"]),
        (Samples, ([0, 1, 1], [1, 2, 3]), ValueError, ["time[2]", "must rise"]),
        (Samples, ([0, 1], [1, nan]), ValueError, ["values[1]", nan]),
        (Samples, ([-1e308, 1e308], [0, 1]), ValueError, ["span", inf]),
        (Unsteady, (0, 0.1), ValueError, ["low", 0]),
        (Unsteady, (0.2, 0.1), ValueError, ["low", "high", 0.2, 0.1]),
        (Hitch, (nan,), ValueError, ["dt", nan]),
        (Hitch, (0.02, 5, 100), ValueError, ["every", "length", 100]),
        (VSync, (0,), ValueError, ["refresh", 0]),
        (VSync, (60, 5), ValueError, ["miss", 5, "0 to 1"]),
        (Recorded, ([],), ValueError, ["dt", "one or more"]),
        (Recorded, ([0, 0],), ValueError, ["Recorded", "no length"]),
        (Recorded, ([1e-60],), ValueError, ["Recorded", "no length"]),
        (Recorded, ([0.1, -0.2],), ValueError, ["dt[1]", -0.2]),
        (Recorded, ([0.1, nan],), ValueError, ["dt[1]", nan]),
        (Recorded, ([[0.1]],), ValueError, ["dt", "flat"]),
        (Recorded, ("frames.csv",), TypeError, ["dt", "frames.csv"]),
        (VSync().frames, (0,), ValueError, ["duration", 0]),
        (VSync().frames, (0.001,), ValueError, ["duration", "no frames"]),
        (VSync().frames, (1e9,), ValueError, ["50,000,000"]),
        (VSync().frames, (1, -1), ValueError, ["seed", -1]),
    ],
)
def test_a_bad_input_or_timing_is_refused_where_it_is_made(make, arguments, error, words):
    with refused(error, *words):
        make(*arguments)


# ---- Kernels ----


@each_kernel
@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"smoother": "unty"}, ValueError, ["smoother", "Did you mean 'unity'"]),
        ({"smoother": ["unity"]}, TypeError, ["smoother", "['unity']"]),
        ({"precision": np.float32}, TypeError, ["precision", "mono"]),
        ({"target": "1"}, TypeError, ["target", "'1'"]),
        ({"velocity": 1j}, TypeError, ["velocity", "1j"]),
        ({"dt": None}, TypeError, ["dt", None]),
        ({"current": [[1, 2], [3]]}, ValueError, ["current", "differ in length"]),
        ({"target": [1, 2, 3]}, ValueError, ["current (2,)", "target (3,)"]),
        ({"out": np.empty(2)}, TypeError, ["out", "tuple"]),
        ({"out": ([0, 0], [0, 0])}, TypeError, ["out", "NumPy arrays"]),
        ({"out": (np.empty(2), np.empty(2, np.int32))}, TypeError, ["out", "int32"]),
        ({"out": (np.empty(2), np.broadcast_to(0.0, 2))}, ValueError, ["out", "read-only"]),
        ({"out": (np.empty(2),) * 2}, ValueError, ["out", "same one twice"]),
        ({"out": (np.empty(2), np.empty(3))}, ValueError, ["out[1] (3,)"]),
    ],
)
def test_a_kernel_names_the_argument_that_it_cannot_use(kernel, arguments, error, words):
    with refused(error, *words):
        kernel(**STEP | arguments)


@pytest.mark.parametrize("kernel", [sd.smooth_damp, sd.smooth_damp_angle])
@pytest.mark.parametrize("name", [name for name, s in twin.SMOOTHERS.items() if s.uses_previous])
def test_a_smoother_for_moving_targets_requires_the_previous_target(kernel, name):
    with refused(TypeError, name, "previous_target"):
        kernel(**STEP, smoother=name)


@pytest.mark.parametrize("name", [name for name, s in twin.SMOOTHERS.items() if not s.limited])
def test_a_smoother_with_no_speed_limit_refuses_one(name):
    with refused(ValueError, name, "max_speed", 20):
        sd.smooth_damp(**STEP, max_speed=[inf, 20], smoother=name)
    with refused(ValueError, name, "max_speed", 20):
        sd.follow([0, 1], 1, 20, dt=0.02, smoother=name)


@pytest.mark.parametrize(
    "name", [name for name in twin.SMOOTHERS if name not in twin.VECTOR_SMOOTHERS]
)
def test_a_smoother_with_no_vector_form_is_refused_by_name(name):
    with refused(ValueError, name, "no vector form", "unity_6_3"):
        sd.smooth_damp_vector(**STEP, previous_target=0, smoother=name)


def test_a_vector_needs_components():
    with refused(ValueError, "current", "components"):
        sd.smooth_damp_vector(0, 1, 0, 1, dt=0.02)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"target": 1}, ValueError, ["target", "frames"]),
        ({"dt": [0.1, 0.2, 0.3]}, ValueError, ["target (2,)", "dt (3,)"]),
        ({"target": np.ones((3, 2)), "velocity": [1, 2]}, ValueError, ["velocity (2,)"]),
        ({"period": "360"}, TypeError, ["period", "'360'"]),
    ],
)
def test_follow_names_the_argument_that_it_cannot_use(arguments, error, words):
    with refused(error, *words):
        sd.follow(**{"target": [0, 1], "smooth_time": 1, "dt": 0.02} | arguments)


def test_a_function_may_not_leave_the_precisions_range():
    with pytest.raises(ValueError, match="fit float32"):
        sd.simulate(target=lambda time: time + 1e39)


@pytest.mark.parametrize("max_speed", [-np.inf, np.nan])
def test_no_max_speed_but_inf_is_ignored(max_speed):
    with pytest.raises(ValueError, match="no speed limit"):
        sd.smooth_damp(0, 1, 0, 1, max_speed, dt=0.1, smoother="book")
