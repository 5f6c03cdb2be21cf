"""Rotations, held against a twin on SciPy's Rotation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation, Slerp

import smoothdamp as sd
from tests.helpers import assert_same_bits, assert_same_step, each_precision, using_backend

SMOOTHERS = ["exact", "exact_stop", sd.Spring(0.3), "lerp", "lerp_unclamped", "exponential"]
each_smoother = pytest.mark.parametrize("smoother", SMOOTHERS, ids=str)


def about_x(degrees):
    return Rotation.from_rotvec(np.multiply.outer(degrees, [1, 0, 0]), degrees=True).as_quat()


def between(to, start):
    return (Rotation.from_quat(to) * Rotation.from_quat(start).inv()).as_rotvec(degrees=True)


def states(count=200):
    rng = np.random.default_rng(0)
    x, g = (Rotation.from_quat(rng.normal(size=(count, 4))) for _ in range(2))
    near = Rotation.from_rotvec(rng.normal(size=(count, 3)) * np.geomspace(1e-6, 1, count)[:, None])
    g = Rotation.concatenate([g[::2], (near * x)[1::2]])
    x = Rotation.concatenate([x[::2], x[1::2]])  # far from the target, and then near it
    p = (near * g).as_quat()
    v = rng.normal(size=(count, 3)) * 10 ** rng.uniform(0, 3.5, (count, 1))
    return (
        x.as_quat(),
        g.as_quat(),
        v,
        rng.uniform(0.05, 1, count),
        rng.uniform(0.001, 0.3, count),
        p,
    )


def step(smoother, x, g, v, T, dt, p, precision="float64", S=np.inf):
    options = {"smoother": smoother, "previous_target": p, "precision": precision}
    return sd.smooth_damp_rotation(x, g, v, T, S, dt=dt, **options)


@each_smoother
@pytest.mark.parametrize(
    ("precision", "degrees"), [("float64", 1e-10), ("float32", 1e-3), ("mono", 2e-4)]
)
def test_a_step_is_the_vector_step_toward_the_gap(smoother, precision, degrees):
    x, g, v, T, dt, p = (a.astype(np.float32).astype(float) for a in states())
    gap = between(g, x)
    options = {"smoother": smoother, "previous_target": gap - between(g, p), "precision": "float64"}
    turn, u = sd.smooth_damp_vector(0, gap, v, T, dt=dt, **options)
    expected = (Rotation.from_rotvec(turn, degrees=True) * Rotation.from_quat(x)).as_quat()
    found = step(smoother, x, g, v, T, dt, p, precision)
    errors = np.abs([between(found.position, expected), (found.velocity - u) * dt[:, None]])
    if smoother == "exact_stop":  # the direction of a tiny gap has few digits
        move, size = np.linalg.norm([v * dt[:, None], gap], axis=2, keepdims=True)
        degrees *= 1 + move / size
    assert (errors <= degrees).all()


@each_smoother
@each_precision
def test_the_sign_of_a_quaternion_makes_no_difference(smoother, precision):
    x, g, v, T, dt, p = states()
    x[:3], g[:3] = [0, 0, 0, 1], np.eye(4)[:3]  # exactly half a turn
    usual = step(smoother, x, g, v, T, dt, p, precision)
    assert_same_step(step(smoother, x, -g, v, T, dt, p, precision), usual)
    assert_same_step(step(smoother, x, g, v, T, dt, -p, precision), usual)
    flipped = step(smoother, -x, g, v, T, dt, p, precision)
    assert_array_equal(-flipped.position, usual.position)
    assert_array_equal(flipped.velocity, usual.velocity)


@each_precision
def test_every_back_end_gives_the_same_bits(backend, precision):
    found = step("exact_stop", *states(), precision, S=300)
    with using_backend("portable"):
        assert_same_step(found, step("exact_stop", *states(), precision, S=300))


@each_smoother
def test_a_pause_changes_nothing_and_a_smooth_time_of_0_arrives(smoother):
    x, g, v, T, dt, p = states()
    assert_array_equal(step(smoother, x, g, v, T, 0, p).position, x)
    assert_allclose(between(step(smoother, x, g, v, 0, dt, p).position, g), 0, atol=1e-10)


def test_exact_stop_on_its_target_stays_and_stops():
    x, _, v, T, dt, p = states()
    stopped = step("exact_stop", x, x, v, T, dt, p)
    assert_array_equal(stopped.position, x)
    assert not stopped.velocity.any()


def test_a_million_frames_leave_it_of_unit_length():
    def tumble(time):
        return np.sin(np.multiply.outer(time, [1.3, 2.9, 0.7, 0]) + np.array([0, 1, 2, 1]))

    run = sd.simulate("exact", target=tumble, rotation=True, smooth_time=0.1, dt=0.01, duration=1e4)
    assert len(run) == 1_000_000
    assert_allclose(np.linalg.norm(run.end_position.astype(float), axis=1), 1, atol=4e-7)


def test_from_170_to_minus_170_degrees_it_turns_20():
    run = sd.follow(
        [about_x(-170)] * 200, 0.2, dt=0.02, smoother="exact", rotation=True, position=about_x(170)
    )
    path = np.vstack([about_x(170), run.position])
    assert np.linalg.norm(between(path[1:], path[:-1]), axis=1).sum() == pytest.approx(20, abs=1e-3)


@pytest.mark.parametrize("fps", [30, 240])
def test_pitching_through_both_poles_it_trails_by_12_degrees(fps):
    run = sd.simulate(
        "exact",
        target=lambda t: about_x(60 * t),
        rotation=True,
        smooth_time=0.2,
        dt=1 / fps,
        duration=8,
    )
    assert_allclose(run.gap[2 * fps :] - [12, 0, 0], 0, atol=2e-3)


@each_smoother
def test_about_a_fixed_axis_it_is_the_angle(smoother):
    def degrees(time):
        return 200 * np.sin(2 * time)

    run = {"smooth_time": 0.15, "precision": "float64", "dt": sd.timing.Unsteady(0.005, 0.05)}
    rotation = sd.simulate(smoother, target=lambda t: about_x(degrees(t)), rotation=True, **run)
    angle = sd.simulate(smoother, target=degrees, period=360, **run)
    assert_allclose(rotation.gap[:, 0], angle.gap, atol=1e-9)
    assert_allclose(rotation.end_velocity[:, 0], angle.end_velocity, atol=1e-7)


def test_between_samples_the_target_turns_steadily_and_by_the_short_way(backend):
    time, keys = [0, 1, 1.5, 3], states()[0][:4] * [[1], [-1], [1], [-1]]
    target = sd.inputs.Samples(time, keys)
    run = sd.simulate("lerp", target=target, rotation=True, precision="float64", dt=1 / 64)
    expected = Slerp(time, Rotation.from_quat(keys))(run.end_time).as_quat()
    assert_allclose(between(run.target, expected), 0, atol=1e-10)
    assert_same_bits(run.position[0], keys[0])


def test_your_own_smoother_gets_quaternions_and_may_give_only_a_position():
    def slerp(current, target, smooth_time, dt):
        turn = Rotation.from_rotvec(between(target, current) * dt / smooth_time, degrees=True)
        return (turn * Rotation.from_quat(current)).as_quat()

    def with_velocity(current, target, velocity, smooth_time, dt, previous_target):
        return step("exact", current, target, velocity, smooth_time, dt, previous_target)

    run = {
        "target": sd.inputs.Samples([0, 1], states()[0][:2]),
        "rotation": True,
        "precision": "float64",
    }
    for theirs, ours in ((slerp, "lerp"), (with_velocity, "exact")):
        found, expected = (sd.simulate(s, **run, dt=0.05) for s in (theirs, ours))
        assert_allclose(found.gap, expected.gap, atol=1e-9)
        assert_allclose(found.end_velocity, expected.end_velocity, atol=1e-8)


IDENTITY, ZERO = [0, 0, 0, 1], [0, 0, 0, 0]
STILL = sd.inputs.Samples([0, 1], [IDENTITY] * 2)


@pytest.mark.parametrize("play", [sd.simulate, sd.sweep])
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"target": sd.inputs.Samples([0, 1], [IDENTITY, ZERO])}, "quaternion that is zero"),
        ({"target": lambda time: np.zeros((len(time), 4))}, "quaternion that is zero"),
        ({"position": ZERO}, "position has a quaternion that is zero"),
        ({"position": 0}, "position must have a quaternion's 4"),
        ({"target": sd.inputs.Samples([0, 1], [[0, 0, 1]] * 2)}, "quaternion's 4"),
        ({"target": sd.inputs.Samples([0, 1, 2, 3], IDENTITY)}, "with 4 components"),
        ({"target": np.sin}, "a row of 4 components"),
        ({"target": 1}, "must be Samples or a function with 4"),
        ({"target": None}, "needs a target"),
        ({"velocity": IDENTITY}, "velocity must have 3 components"),
        ({"period": 360}, "period is for a single angle"),
        ({"smoother": "unity"}, "no rotation form; these do: .*exact"),
        ({"rotation": "yes"}, "True or False"),
    ],
)
def test_what_is_no_rotation_is_refused(play, settings, words):
    with pytest.raises((ValueError, TypeError), match=words):
        play(**{"smoother": "exact", "target": STILL, "rotation": True} | settings)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sd.follow([ZERO], 1, dt=1, smoother="lerp", rotation=True), "that is zero"),
        (lambda: sd.follow([[0, 0, 1]], 1, dt=1, smoother="lerp", rotation=True), "quaternion's 4"),
        (lambda: step("lerp", IDENTITY, [0, 0, 1], 0, 1, 1, None), "target must have 4 components"),
        (lambda: step("lerp", IDENTITY, IDENTITY, ZERO, 1, 1, None), "velocity must have 3"),
        (lambda: step("lerp", [IDENTITY] * 2, [IDENTITY] * 3, 0, 1, 1, None), "do not broadcast"),
    ],
)
def test_steps_and_follow_name_a_wrong_shape(call, words):
    with pytest.raises(ValueError, match=words):
        call()
