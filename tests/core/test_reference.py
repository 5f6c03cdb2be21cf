"""The product, and the twin, against measurements of the original C# routines."""

from pathlib import Path

import numpy as np
import pytest

import smoothdamp as sd
from tests import twin
from tests.helpers import assert_same_bits, assert_same_step, read_rows

DATA = Path(__file__).parents[1] / "data"
ARGUMENTS = ("current", "target", "velocity", "smooth_time", "max_speed", "dt")
SCENARIOS = read_rows(DATA / "scenarios.csv")

each_measured_precision = pytest.mark.parametrize("precision", ["float32", "mono"])


def column(rows, name):
    """A column of numbers, or the columns name_x, name_y, ... side by side."""
    if name in rows[0]:
        return np.array([row[name] for row in rows], np.float32)
    parts = [part for axis in "xyz" if (part := f"{name}_{axis}") in rows[0]]
    return np.stack([column(rows, part) for part in parts], axis=-1)


def arguments(rows):
    return {name: column(rows, name) for name in ARGUMENTS}


def measured(rows, precision):
    return column(rows, f"{precision}_position"), column(rows, f"{precision}_velocity")


def scalar_rows(smoother):
    return [row for row in read_rows(DATA / "steps.csv") if row["smoother"] == smoother]


def scenario_settings(row):
    keys = {
        name: float(row[name]) for name in ("positive", "negative", "neutral", "change_velocity")
    }
    numbers = ("smooth_time", "speed", "dt", "duration", "max_speed")
    return (
        {name: row[name] for name in ("smoother", "precision", "targeting")}
        | {name: float(row[name]) for name in numbers}
        | {"input": sd.inputs.KeyCycle(**keys)}
    )


@pytest.mark.parametrize("smoother", sorted({r["smoother"] for r in read_rows(DATA / "steps.csv")}))
@each_measured_precision
def test_scalar_steps_match_bit_for_bit(backend, smoother, precision):
    rows = scalar_rows(smoother)
    previous = column(rows, "previous_target")
    step = sd.smooth_damp(
        **arguments(rows), previous_target=previous, smoother=smoother, precision=precision
    )
    assert_same_step(step, measured(rows, precision))


@each_measured_precision
def test_angle_steps_match_bit_for_bit(backend, precision):
    rows = read_rows(DATA / "angle_steps.csv")
    step = sd.smooth_damp_angle(**arguments(rows), precision=precision)
    assert_same_step(step, measured(rows, precision))


@pytest.mark.parametrize("smoother", ["unity", "unity_6_3"])
@pytest.mark.parametrize("file", ["vector2_steps.csv", "vector3_steps.csv"])
@each_measured_precision
def test_vector_steps_match_bit_for_bit(backend, file, smoother, precision):
    rows = read_rows(DATA / file)
    step = sd.smooth_damp_vector(**arguments(rows), smoother=smoother, precision=precision)
    assert_same_step(step, measured(rows, precision))


def test_scenarios_match_bit_for_bit(backend):
    for row in SCENARIOS:
        trace = sd.simulate(**scenario_settings(row))
        assert len(trace) == int(row["frames"]), row
        assert trace.stops.tolist() == [int(stop) for stop in row["stops"].split()], row
        assert_same_bits(trace.position[-1], np.float32(row["last_row_position"]), row)
        assert_same_bits(trace.velocity[-1], np.float32(row["last_row_velocity"]), row)


@each_measured_precision
def test_the_twin_matches_the_measured_steps(precision):
    rows = read_rows(DATA / "steps.csv")
    numbers = np.transpose([column(rows, name) for name in (*ARGUMENTS, "previous_target")])
    steps = [twin.step(r["smoother"], precision, *n) for r, n in zip(rows, numbers, strict=True)]
    assert_same_step(np.transpose(steps), measured(rows, precision))


@pytest.mark.parametrize(("file", "smoother"), [("SmoothDamp", "unity"), ("Original", "book")])
def test_mono_replays_the_unity_recordings_to_all_printed_digits(backend, shared, file, smoother):
    rows = read_rows(shared / "unity_recordings" / f"{file}.csv")
    dt = np.float32(1 / 30)
    targets = np.subtract.accumulate([1, *[dt] * (len(rows) - 1)], dtype=np.float32)
    step = sd.follow(targets, 1, dt=dt, position=0, velocity=1, smoother=smoother, precision="mono")

    assert len(rows) == 121
    for name, values in [
        ("TargetPosition", targets),
        ("ObjectPosition", step.position),
        ("ObjectVelocity", step.velocity),
    ]:
        assert [float(f"{value:.7g}") for value in values] == [float(row[name]) for row in rows]
