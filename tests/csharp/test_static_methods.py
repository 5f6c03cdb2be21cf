"""The exported class Smooth, held against the core."""

import numpy as np
import pytest

import smoothdamp as sd
from tests.csharp.calls import Calls, assert_within_a_float, extreme, seeded, slack, thin
from tests.helpers import assert_same_bits, assert_same_step

# StaticCalls.cs's name for a method: the core's kernel and smoother, and the number of components.
METHODS = {
    "Exact": (sd.smooth_damp, "exact", 1),
    "ExactAngle": (sd.smooth_damp_angle, "exact", 1),
    "Vector2": (sd.smooth_damp_vector, "exact", 2),
    "Vector3": (sd.smooth_damp_vector, "exact", 3),
    "MovingTargetGems": (sd.smooth_damp, "moving_target_gems", 1),
    "MovingTargetGemsAngle": (sd.smooth_damp_angle, "moving_target_gems", 1),
}
each_exact = pytest.mark.parametrize("method", list(METHODS)[:4])
each_gems = pytest.mark.parametrize("method", list(METHODS)[4:])


@pytest.fixture
def csharp(drive):
    def run(method, calls, prefix=""):
        position, velocity = drive(prefix + method, np.hstack(calls))
        count = METHODS[method][2]
        return np.stack([position[:, :count], velocity[:, :count]])

    return run


def core(method, calls):
    kernel, smoother, count = METHODS[method]
    x, g, p, v = (a[:, :count] for a in calls[:4])
    T, S, dt = (a if count == 1 else a[:, 0] for a in calls[4:])
    return kernel(x, g, v, T, S, dt=dt, previous_target=p, smoother=smoother, precision="mono")


@each_gems
def test_moving_target_gems_has_monos_bits_however_floats_are_evaluated(csharp, method):
    calls = Calls(*map(np.vstack, zip(seeded(), thin(), extreme(), strict=True)))
    assert_same_step(csharp(method, calls), core(method, calls))


@each_exact
@pytest.mark.parametrize("make", [seeded, thin])
def test_exact_is_within_a_float_of_the_core(csharp, method, make):
    calls = make()
    assert_within_a_float(csharp(method, calls), core(method, calls), slack(calls))


@each_exact
@pytest.mark.parametrize("dt", [1e-30, 1e-12, 1e-7])
def test_exact_keeps_its_digits_when_the_target_jumps_in_a_tiny_frame(csharp, method, dt):
    calls = seeded(200).having(x=0, p=0, v=0, S=np.inf, dt=dt)
    assert_within_a_float(csharp(method, calls), core(method, calls))


@each_exact
def test_exact_keeps_its_state_in_a_pause_and_jumps_without_a_smooth_time(csharp, method):
    for calls in seeded(200).having(dt=0), seeded(200).having(T=0):
        assert_same_step(csharp(method, calls), core(method, calls))


def test_exact_from_rest_never_passes_a_still_target(csharp):
    calls = seeded().having(g=1e-20, p=1e-20, v=0)
    position, _ = csharp("Exact", calls)
    assert np.all((position - np.float64(calls.g[:, :1])) * calls.x[:, :1] >= 0)


@pytest.mark.parametrize("method", ["Exact", "Vector3"])
def test_exact_returns_from_any_floats_and_hides_no_nan(csharp, method):
    calls = extreme()
    position, _ = csharp(method, calls)
    poisoned = np.isnan(np.hstack([a[:, :1] for a in calls if a is not calls.S])).any(axis=1)
    assert np.isnan(position[poisoned, 0]).all()


@pytest.mark.parametrize("method", METHODS)
def test_the_defaults_are_no_limit_and_the_engines_frame_time(csharp, method):
    calls = seeded(200).having(S=np.inf)
    assert_same_bits(csharp(method, calls, prefix="Default"), csharp(method, calls))
