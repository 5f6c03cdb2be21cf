import math
import operator
import pickle

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.timed import Timed, TimeMismatch, interpolate, smooth_damp, velocity

ARITHMETIC = [
    operator.add,
    operator.sub,
    operator.mul,
    operator.truediv,
    operator.pow,
    operator.iadd,
]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]
FUNCTIONS = [
    np.maximum,
    np.dot,
    np.cross,
    lambda a, b: np.stack([a, b]),
    lambda a, b: np.clip(a, 0, b),
]
A, B = np.array([1.0, 2, 3]), np.array([3.0, 2, 5])


@pytest.mark.parametrize("operation", ARITHMETIC + FUNCTIONS)
def test_results_keep_the_stamp_and_plain_numbers_are_timeless(operation):
    expected = operation(A.copy(), B)
    for result in (operation(Timed(A, 2), Timed(B, 2)), operation(Timed(A, 2), B)):
        assert (result.value.tolist(), result.time) == (expected.tolist(), 2)


@pytest.mark.parametrize("operation", COMPARISONS)
def test_comparisons_give_plain_truth(operation):
    assert operation(Timed(A, 2), Timed(B, 2)).tolist() == operation(A, B).tolist()
    assert operation(1, Timed(2, 5)) == operation(1, 2)


@pytest.mark.parametrize("operation", ARITHMETIC + COMPARISONS + FUNCTIONS)
def test_two_times_never_mix(operation):
    with pytest.raises(TimeMismatch) as raised:
        operation(Timed(A, 1), Timed(B, 1.02))
    assert pickle.loads(pickle.dumps(raised.value)).times == (1, 1.02)


@pytest.mark.parametrize(("left", "right", "ahead"), [(1, 1.02, "right"), (1.02, 1, "left")])
def test_the_error_gives_both_times_and_the_operand_that_is_ahead(left, right, ahead):
    with pytest.raises(
        TimeMismatch, match=f"{left} s.*{right} s.*{ahead} operand is ahead by 20 ms"
    ):
        Timed(0, left) + Timed(0, right)


@pytest.mark.parametrize(
    "dropping",
    [
        np.asarray,
        np.float64,
        float,
        math.sin,
        np.argsort,
        lambda value: np.array([value, value]),
        lambda value: np.copyto(np.empty(()), value),
        lambda value: np.add(value, 1, out=np.empty(())),
        lambda value: np.add.at(np.empty(2), [0], value),
        lambda value: operator.iadd(np.zeros(2), value),
        lambda value: Timed(value, 5),
    ],
)
def test_nothing_drops_the_stamp_silently(dropping):
    with pytest.raises(TypeError):
        dropping(Timed(1.0, 0))


def test_it_is_immutable_and_pickles():
    array = A.copy()
    value = pickle.loads(pickle.dumps(Timed(array, 1)))
    array[0] = 9
    with pytest.raises(AttributeError):
        value.time = 2
    with pytest.raises(ValueError, match="read-only"):
        value.value[0] = 9
    assert repr(next(iter(value))) == "Timed(1.0, time=1)"


def test_ten_hours_of_rounding_pass_but_one_fast_frame_does_not():
    summed = 0.0
    for _ in range(36):
        summed = np.cumsum(np.r_[summed, np.full(1_000_000, 0.001)])[-1]
    assert summed != 36_000
    assert Timed(1, summed) + Timed(1, 36_000) == 2
    with pytest.raises(TimeMismatch):
        Timed(1, summed) + Timed(1, 36_000.001)


class TestOrdersOfIntegration:
    target, position, speed = Timed(5.0, 0), Timed(1.0, 0), Timed(2.0, 0)

    def test_velocity_first_fails_as_the_position_is_integrated(self):
        speed = self.speed.integrate(self.target - self.position, 0.5)
        with pytest.raises(TimeMismatch, match="the rate is ahead by 500 ms"):
            self.position.integrate(speed, 0.5)

    def test_position_first_fails_as_the_acceleration_is_computed(self):
        position = self.position.integrate(self.speed, 0.5)
        with pytest.raises(TimeMismatch, match="right operand is ahead"):
            self.target - position

    def test_all_from_the_frames_start_runs(self):
        acceleration = self.target - self.position
        position = self.position.integrate(self.speed, 0.5)
        speed = self.speed.integrate(acceleration, 0.5)
        assert (position.value, speed.value, position.time, speed.time) == (2, 4, 0.5, 0.5)


def test_two_samples_give_a_value_between_them_and_a_velocity():
    a, b = Timed([0, 10], 1), Timed([4, 2], 3)
    assert repr(interpolate(b, a, 1.5)) == "Timed([1., 8.], time=1.5)"
    assert repr(velocity(b, a)) == "Timed([ 2., -4.], time=3)"
    assert interpolate(a, b, 4, extrapolate=True).value.tolist() == [6, -2]
    with pytest.raises(ValueError, match="extrapolate=True"):
        interpolate(a, b, 4)
    with pytest.raises(ValueError, match="two times"):
        velocity(a, a)


def test_an_override_moves_the_stamp_and_needs_a_reason():
    assert Timed(1, 0).override(2, "the input is constant over the frame") + Timed(1, 2) == 2
    with pytest.raises(ValueError, match="reason"):
        Timed(1, 0).override(2, " ")


@pytest.mark.parametrize(
    ("kernel", "value", "options"),
    [
        (sd.smooth_damp, 9.0, {}),
        (sd.smooth_damp_angle, 350.0, {"period": 360}),
        (sd.smooth_damp_vector, B, {}),
    ],
)
def test_a_smoother_steps_from_the_frames_start_to_a_target_at_its_end(kernel, value, options):
    options |= {"smooth_time": 0.3, "max_speed": 2, "dt": 0.5}
    start = Timed(value * 0, 1)
    step = smooth_damp(start, Timed(value, 1.5), start, **options)
    assert np.array_equal([part.value for part in step], kernel(value * 0, value, 0, **options))
    assert step.position.time == step.velocity.time == 1.5
    assert "time=1.5" in repr(step)
    with pytest.raises(TimeMismatch, match="the frame's end is ahead"):
        smooth_damp(start, Timed(value, 1), start, **options)
    with pytest.raises(TimeMismatch, match="velocity is ahead"):
        smooth_damp(start, value, step.velocity, **options)


def test_a_relative_target_is_from_the_frames_start():
    current, options = Timed(3.0, 1), {"dt": 0.1, "smoother": "exact_relative"}
    step = smooth_damp(current, current + 2, 0, 0.5, **options)
    assert step.position.value == sd.smooth_damp(3, 5, 0, 0.5, **options).position
    with pytest.raises(TimeMismatch):
        smooth_damp(current, Timed(5.0, 1.1), 0, 0.5, **options)
