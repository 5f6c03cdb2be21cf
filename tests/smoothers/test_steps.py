"""Single steps: their bits, and how they treat arrays."""

import functools
import math
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import smoothdamp as sd
from tests import twin
from tests.arrays import LAYOUTS, laid_out, ordinary_steps, with_special_floats
from tests.helpers import (
    assert_same_bits,
    assert_same_step,
    each_precision,
    each_smoother,
    limit_for,
)

each_layout = pytest.mark.parametrize("layout", LAYOUTS)
each_form = pytest.mark.parametrize(
    ("kernel", "components"),
    [(sd.smooth_damp, ()), (sd.smooth_damp_angle, ()), (sd.smooth_damp_vector, (3,))],
    ids=["scalar", "angle", "vector"],
)


def hard_steps(count, precision, components=()):
    """Ordinary steps, and then as many with special floats in them."""
    steps = ordinary_steps(2 * count, twin.PRECISIONS[precision].variables, components=components)
    special = with_special_floats(steps)
    return {name: np.concatenate([steps[name][:count], special[name][count:]]) for name in steps}


def twin_steps(smoother, precision, steps):
    rows = zip(*steps.values(), strict=True)
    return np.transpose([twin.step(smoother, precision, *numbers) for numbers in rows])


@functools.cache
def scalar_case(smoother, precision):
    steps = hard_steps(600, precision)
    steps["max_speed"] = limit_for(smoother, steps["max_speed"])
    return steps, twin_steps(smoother, precision, steps)


@functools.cache
def angle_case(smoother, precision):
    steps = dict(scalar_case(smoother, precision)[0])
    rng, count = np.random.default_rng(1), len(steps["dt"])
    period = rng.choice([360, math.tau, 1, 0.1], count).astype(steps["dt"].dtype)
    for name in ("target", "previous_target"):
        half_turns = rng.choice([0, 0, 0, 1, -1, 2, -2, 7, -40], count).astype(period.dtype)
        steps[name] = steps[name] + half_turns * period / 2
    steps |= with_special_floats({"period": period})
    return steps, twin_steps(smoother, precision, steps)


@functools.cache
def vector_case(smoother, precision, components):
    steps = hard_steps(90, precision, (components,))
    del steps["previous_target"]
    rows = zip(*steps.values(), strict=True)
    return steps, np.stack([twin.vector_step(smoother, precision, *row) for row in rows], axis=1)


@each_smoother
@each_precision
def test_scalar_steps_have_the_bits_of_the_twin(backend, smoother, precision):
    steps, expected = scalar_case(smoother, precision)
    assert_same_step(sd.smooth_damp(**steps, smoother=smoother, precision=precision), expected)


@each_smoother
@each_precision
def test_angle_steps_have_the_bits_of_the_twin(backend, smoother, precision):
    steps, expected = angle_case(smoother, precision)
    assert_same_step(
        sd.smooth_damp_angle(**steps, smoother=smoother, precision=precision), expected
    )


@pytest.mark.parametrize("smoother", twin.VECTOR_SMOOTHERS)
@each_precision
def test_vectors_of_1_to_7_components_have_the_bits_of_the_twin(backend, smoother, precision):
    for components in range(1, 8):
        steps, expected = vector_case(smoother, precision, components)
        step = sd.smooth_damp_vector(**steps, smoother=smoother, precision=precision)
        assert_same_step(step, expected, f"{components} components")


@each_precision
@given(numbers=st.lists(st.floats(width=32) | st.floats(), min_size=7, max_size=8))
def test_any_floats_give_the_bits_of_the_twin(backend, precision, numbers):
    x, g, v, T, S, dt, p, *period = numbers
    kernel = functools.partial(sd.smooth_damp_angle, period=period[0]) if period else sd.smooth_damp
    for smoother in twin.SMOOTHERS:
        limit = limit_for(smoother, S)
        step = kernel(
            x, g, v, T, limit, dt=dt, previous_target=p, smoother=smoother, precision=precision
        )
        expected = twin.step(smoother, precision, x, g, v, T, limit, dt, p, *period)
        assert_same_step(step, expected, smoother)


@each_form
@each_precision
def test_every_length_fills_its_output_and_nothing_past_it(backend, kernel, components, precision):
    steps = ordinary_steps(530, twin.PRECISIONS[precision].variables, components=components)
    whole = np.array(kernel(**steps, precision=precision))
    for length in [*range(70), *range(250, 290), *range(510, 520)]:
        out, expected = np.full_like(whole, 7), np.full_like(whole, 7)
        expected[:, :length] = whole[:, :length]
        first = {name: array[:length] for name, array in steps.items()}
        kernel(**first, precision=precision, out=tuple(out[:, :length]))
        assert_same_bits(out, expected, f"length {length}")


@each_form
@each_layout
def test_the_layout_of_an_argument_or_output_does_not_matter(backend, kernel, components, layout):
    for precision, store in twin.PRECISIONS.items():
        steps = ordinary_steps(300, store.variables, components=components)
        expected = kernel(**steps, precision=precision)
        for name, array in steps.items():
            step = kernel(**steps | {name: laid_out(layout, array)}, precision=precision)
            assert_same_step(step, expected, name)

        out = tuple(laid_out(layout, np.zeros_like(array)) for array in expected)
        kernel(**steps, precision=precision, out=out)
        assert_same_step(np.array(out, store.variables), expected, "out")


@each_form
@each_layout
def test_a_step_can_overwrite_its_own_state(backend, kernel, components, layout):
    steps = ordinary_steps(300, components=components)
    expected = kernel(**steps)
    position, velocity = (laid_out(layout, steps[name]) for name in ("current", "velocity"))
    step = kernel(**steps | {"current": position, "velocity": velocity}, out=(position, velocity))
    assert step.position is position
    assert step.velocity is velocity
    assert_same_step(np.array(step, np.float32), expected)


@each_form
def test_an_output_may_overlap_an_argument_at_an_offset(backend, kernel, components):
    steps = ordinary_steps(300, components=components)
    buffer = np.concatenate([steps["current"], steps["current"][:1]])
    step = kernel(**steps | {"current": buffer[:-1]}, out=(buffer[1:], np.empty_like(buffer[1:])))
    assert_same_step(step, kernel(**steps))


@each_form
@each_precision
def test_any_arguments_may_be_one_number_for_all(backend, kernel, components, precision):
    steps = ordinary_steps(300, twin.PRECISIONS[precision].variables, components=components)
    parameters = ["smooth_time", "max_speed", "dt"]
    for names in [*([name] for name in steps), parameters, [*parameters, "target"]]:
        single = {name: steps[name].flat[3] for name in names}
        repeated = {name: np.full_like(steps[name], value) for name, value in single.items()}
        expected = kernel(**steps | repeated, precision=precision)
        assert_same_step(kernel(**steps | single, precision=precision), expected, names)


def test_arguments_broadcast_against_each_other(backend):
    targets, smooth_times, dts = [1, -2, 3], [0.1, 0.5], [0.01, 0.02, 0.03, 0.04]
    target, smooth_time, dt = np.ix_(targets, smooth_times, dts)
    expected = [
        [[twin.step("unity", "float32", 0, g, 1, T, 5, d, 0) for d in dts] for T in smooth_times]
        for g in targets
    ]
    step = sd.smooth_damp(0, target, 1, smooth_time, 5, dt=dt)
    assert_same_step(step, np.moveaxis(expected, -1, 0))


def test_a_vectors_parameters_broadcast_against_its_leading_axes(backend):
    target, smooth_times = [3, -4, 12], [0.1, 0.5, 2]  # as many of each, so a mix-up would fit
    zero = [0, 0, 0]
    rows = [
        twin.vector_step("unity", "float32", zero, target, zero, T, 5, 0.02) for T in smooth_times
    ]
    step = sd.smooth_damp_vector(0, target, 0, smooth_times, 5, dt=0.02)
    assert_same_step(step, np.stack(rows, axis=1))


@each_form
@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.int64, np.float16, np.float64])
def test_other_types_of_number_are_stored_as_float32_first(kernel, components, dtype):
    current = np.linspace(0, 100, 12).reshape(-1, *components).astype(dtype)
    expected = kernel(current.astype(np.float32), 3, 1, 0.3, dt=0.02)
    assert_same_step(kernel(current, 3, 1, 0.3, dt=0.02), expected)


@pytest.mark.parametrize("one", [1, 1.0, np.float64(1), np.array(1.0), np.array(1)])
@each_precision
def test_scalars_give_numpy_scalars_of_the_precision(one, precision):
    step = sd.smooth_damp(0, one, 0, one, dt=0.02, precision=precision)
    assert isinstance(step, sd.Step)
    assert type(step.position) is type(step.velocity) is twin.PRECISIONS[precision].variables
    assert step == twin.step("unity", precision, 0, 1, 0, 1, math.inf, 0.02, 0)


@each_form
@pytest.mark.parametrize("shape", [(0, 3), (2, 0)])
def test_empty_arrays_give_empty_arrays(backend, kernel, components, shape):
    step = kernel(np.empty(shape), 1, 0, 1, dt=0.02)
    assert_same_step(step, np.empty((2, *shape), np.float32))


def test_a_vector_along_one_axis_is_not_the_scalar_function():
    assert sd.smooth_damp(1, 1, -1, 1, dt=0.02).velocity == 0
    assert sd.smooth_damp_vector([1], [1], [-1], 1, dt=0.02).velocity < 0


@pytest.mark.parametrize("target", [180, -180])
def test_both_half_turns_go_upward(target):
    assert sd.smooth_damp_angle(0, target, 0, 1, dt=0.02).position > 0


@each_form
def test_no_float_raises_a_floating_point_error(backend, kernel, components):
    steps = hard_steps(100, "float64", components)
    with np.errstate(all="raise"):
        step = kernel(**steps)
    assert np.isnan(step.position).any()


@each_form
def test_a_step_keeps_no_reference_to_its_arrays(kernel, components):
    arrays = [np.ones(3, np.float32) for _ in range(3)]
    before = [sys.getrefcount(array) for array in arrays]
    kernel(arrays[0], 2, 0, 1, dt=0.02, out=tuple(arrays[1:]))
    assert [sys.getrefcount(array) for array in arrays] == before


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_long_arrays_may_start_anywhere_in_a_cache_line(backend, precision):
    numbers = np.random.default_rng(0).normal(size=(3, 700)).astype(precision)
    expected = np.array(sd.smooth_damp(*numbers[:, ::-1], 0.3, 2, dt=0.02, precision=precision))
    for start in range(17):
        step = sd.smooth_damp(*numbers[:, start:], 0.3, 2, dt=0.02, precision=precision)
        assert_same_bits(np.array(step), expected[:, ::-1][:, start:])
