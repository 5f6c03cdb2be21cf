"""Static methods, and through them the stand-in's arithmetic."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import smoothdamp as sd
from tests.helpers import assert_same_bits, assert_same_step
from tests.scripts.test_behaviours import DT, PATH, PATHS, follow, precisions

METHODS = """
static float Damp(float from, float to, ref float vel, float deltaTime, float smoothTime,
    float maxSpeed) => Mathf.SmoothDamp(from, to, ref vel, smoothTime, maxSpeed, deltaTime);
static Vector3 Damp(Vector3 from, Vector3 to, ref Vector3 vel, float deltaTime, float smoothTime,
    float maxSpeed) => Vector3.SmoothDamp(from, to, ref vel, smoothTime, maxSpeed, deltaTime);
static float Angle(float current, float target, ref float velocity, float smoothTime,
    float maxSpeed) => Mathf.SmoothDampAngle(current, target, ref velocity, smoothTime, maxSpeed);
static void Decay(ref Vector2 value, Vector2 goal, float rate, ref int calls, int power = 1) =>
    value += (goal - value) * Mathf.Pow(rate, power) / ++calls;
static Quaternion Convert(Quaternion current, Quaternion target, int how) =>
    how == 0 ? Quaternion.Euler(target.eulerAngles) :
    how == 1 ? Quaternion.LookRotation(target * Vector3.forward, target * new Vector3(0, 1, 1)) :
    how == 2 ? Quaternion.Euler(target.x * 100, target.y * 100, target.z * 100) :
    Quaternion.Inverse(current) * target;
static string Name() => "";
"""


@pytest.fixture
def method(write):
    source = write(METHODS, base="")
    return lambda name, **fields: sd.load_smoother(f"{source}:{name}", fields=fields)


def test_single_steps_have_the_cores_bits_in_every_form(method, runtime):
    rng = np.random.default_rng(2)
    x, g, v = rng.normal(size=(3, 4000, 3)) * 10 ** rng.uniform(-2, 3, (3, 4000, 1))
    g[::7] = x[::7]
    T, S, dt = 10 ** rng.uniform([[-5], [-1], [-4]], [[1], [4], [0]], (3, 4000))
    S[::3], dt[::11] = np.inf, 0
    for step, name, at in [
        (sd.smooth_damp, "Follow.Damp", 0),
        (sd.smooth_damp_vector, "Damp", slice(3)),
        (sd.smooth_damp_vector, "Damp", slice(2)),
    ]:
        for precision in precisions(runtime):
            arguments, more = (x[:, at], g[:, at], v[:, at], T, S), {"precision": precision}
            ours = step(*arguments, dt=dt, smoother=method(name), **more)
            assert_same_step(ours, step(*arguments, dt=dt, **more), f"{at} in {precision}")


def test_runs_chain_the_velocity_and_may_read_time(method, runtime):
    assert_same_bits(follow(method("Damp"), max_speed=9), follow("unity", max_speed=9))
    for precision in precisions(runtime):
        given = {"dt": DT, "max_speed": 900, "precision": precision}
        expected = follow("unity", PATH * 200, period=360, **given)
        assert_same_bits(follow(method("Angle"), PATH * 200, **given), expected)


def test_other_parameters_are_settings_or_each_runs_own_state(method):
    with pytest.raises(ValueError, match="also takes rate: give a value"):
        method("Decay")
    loaded = method("Decay", rate=0.5)
    assert follow(loaded, np.full((3, 2), 8), 1, position=0).tolist() == [[4, 5]] * 3
    assert "rate = 0.5, calls = 0, power = 1" in loaded.notes[-1]
    with pytest.raises(ValueError, match="no form for 3 components"):
        follow(loaded, PATHS, vector=True)


def test_quaternions_agree_with_scipy(method):
    current, target = Rotation.random(500, 1), Rotation.random(500, 2)
    euler = Rotation.from_euler("zxy", target.as_quat()[:, [2, 0, 1]] * 100, degrees=True)
    for how, expected in enumerate([target, target, euler, current.inv() * target]):
        step = sd.smooth_damp_rotation(
            current.as_quat(), target.as_quat(), 0, 1, dt=1, smoother=method("Convert", how=how)
        )
        assert (Rotation.from_quat(step.position) * expected.inv()).magnitude().max() < 1e-4


def test_a_name_that_does_not_fit_is_refused(method):
    for name, words in [("", "has no MonoBehaviour"), ("Name", "must return"), ("Dump", "Damp")]:
        with pytest.raises(ValueError, match=words):
            method(name)
