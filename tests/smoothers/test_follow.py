"""Whole sequences of steps."""

import functools

import numpy as np
import pytest

import smoothdamp as sd
from tests import twin
from tests.arrays import LAYOUTS, laid_out, with_special_floats
from tests.helpers import assert_same_step, each_precision, each_smoother, limit_for


def runs(rows, frames, dtype=np.float32):
    """The arguments of `follow`, with each run's numbers its own."""
    rng = np.random.default_rng(rows * 1000 + frames)
    moves = rng.normal(size=(rows, frames)) * (rng.random((rows, frames)) < 0.4)
    arguments = {
        "target": moves.cumsum(axis=1),
        "dt": rng.uniform(0.005, 0.1, (rows, frames)),
        "smooth_time": rng.uniform(0.02, 0.5, rows),
        "max_speed": rng.uniform(1, 30, rows),
        "position": rng.normal(size=rows),
        "velocity": rng.normal(size=rows),
    }
    return {name: array.astype(dtype) for name, array in arguments.items()}


def frame_by_frame(target, dt, smooth_time, max_speed, position, velocity, **options):
    steps = [(position, velocity)]
    for goal, length in zip(target.T, dt.T, strict=True):
        x, v = steps[-1]
        steps.append(sd.smooth_damp(x, goal, v, smooth_time, max_speed, dt=length, **options))
    return np.stack(steps[1:], axis=-1)


@functools.cache
def twin_case(smoother, precision, angle):
    arguments = runs(12, 35, twin.PRECISIONS[precision].variables)
    if angle:
        arguments["period"] = np.linspace(0.5, 4, 12)
    for name, special in with_special_floats(arguments).items():
        arguments[name][4:] = special[4:]
    arguments["max_speed"] = limit_for(smoother, arguments["max_speed"])
    rows = zip(*arguments.values(), strict=True)
    return arguments, np.stack([twin.follow(smoother, precision, *row) for row in rows], axis=1)


@pytest.mark.parametrize("angle", [False, True], ids=["scalar", "angle"])
@each_smoother
@each_precision
def test_sequences_have_the_bits_of_the_twin(backend, smoother, precision, angle):
    arguments, expected = twin_case(smoother, precision, angle)
    with np.errstate(all="raise"):
        step = sd.follow(**arguments, smoother=smoother, precision=precision)
    assert_same_step(step, expected)


@pytest.mark.parametrize("frames", [1, 2, 31, 32, 33, 63, 64, 65, 257])
@each_precision
def test_any_number_of_rows_and_frames_is_the_same_as_single_steps(backend, precision, frames):
    arguments = runs(130, frames, twin.PRECISIONS[precision].variables)
    expected = frame_by_frame(**arguments, precision=precision)
    for rows in (1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130):
        first = {name: array[:rows] for name, array in arguments.items()}
        assert_same_step(
            sd.follow(**first, precision=precision), expected[:, :rows], f"{rows} rows"
        )


def test_tens_of_thousands_of_rows_are_all_followed(backend):
    arguments = runs(33_000, 3)
    assert_same_step(sd.follow(**arguments), frame_by_frame(**arguments))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_of_the_arguments_does_not_matter(backend, layout):
    arguments = runs(19, 37)
    awkward = {name: laid_out(layout, array) for name, array in arguments.items()}
    assert_same_step(sd.follow(**awkward), sd.follow(**arguments))


def test_parameters_broadcast_against_the_axes_before_the_frames(backend):
    targets = np.array([[0, 1, 1, 2, -1], [4, 4, 0, 0, 3]])
    dt, smooth_times = [0.02, 0.05, 0.01, 0.1, 0.03], [0.1, 0.2, 0.4]
    expected = [
        [twin.follow("unity", "float32", path, dt, T, 9, path[0], 1) for path in targets]
        for T in smooth_times
    ]
    step = sd.follow(targets, np.c_[smooth_times], 9, dt=dt, velocity=1)
    assert_same_step(step, np.moveaxis(expected, 2, 0))


def test_the_frames_can_come_from_dt_alone():
    expected = twin.follow("unity", "float32", [1, 1], [0.1, 0.2], 0.5, np.inf, 0, 0)
    assert_same_step(sd.follow(1, 0.5, dt=[0.1, 0.2], position=0), expected)


def test_it_gives_the_motion_that_simulate_gives():
    trace = sd.simulate("moving_target", dt=sd.timing.Unsteady(0.01, 0.03), targeting="absolute")
    step = sd.follow(trace.target, 1, dt=trace.dt, smoother="moving_target")
    assert_same_step(step, (trace.end_position, trace.end_velocity))


@pytest.mark.parametrize("shape", [(0,), (3, 0), (0, 3)])
def test_no_frames_or_no_runs_give_empty_arrays(shape):
    assert_same_step(sd.follow(np.empty(shape), 1, dt=0.02), np.empty((2, *shape), np.float32))


def test_the_arguments_are_left_as_they_were():
    arguments, untouched = runs(5, 40), runs(5, 40)
    sd.follow(**arguments)
    np.testing.assert_equal(arguments, untouched)
