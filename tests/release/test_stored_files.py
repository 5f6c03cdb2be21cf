"""What the release stored opens whole, and behaves as if it were made today."""

import pickle

import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure

import smoothdamp as sd
from tests.helpers import assert_same_bits, assert_same_step

from . import examples
from .corpus import COLUMNS
from .examples import DATA


def unpickle(name):
    return pickle.loads((DATA / f"{name}.pickle").read_bytes())


def load_sweep(name):
    return xr.load_dataset(DATA / f"sweep_{name}.nc", engine="scipy")


def assert_same_coordinates(current, stored):
    for name, coordinate in stored.coords.items():
        assert current[name].dims == coordinate.dims, name
        np.testing.assert_array_equal(current[name], coordinate, name)


def test_inputs_timings_and_clocks():
    for stored, current in zip(unpickle("values"), examples.values(), strict=True):
        assert type(stored) is type(current)
        assert (stored, hash(stored), repr(stored)) == (current, hash(current), repr(current))
        if isinstance(stored, sd.timing.Timing):
            assert_same_bits(stored.frames(1), current.frames(1))
        elif not isinstance(stored, sd.loop.Clock):
            assert_same_bits(sd.simulate(input=stored).gap, sd.simulate(input=current).gap)


def test_a_capture_with_its_source_and_summary():
    stored, current = unpickle("capture"), examples.capture()
    assert stored == current
    assert stored.dt == pytest.approx([0.0165, 0.041, 0.0171, 0.0162, 0.0169])
    source = stored.source
    assert (source.path, source.column, source.unit) == ("capture.csv", "MsBetweenPresents", "ms")
    assert "PresentMon" in source.format
    assert "Game.exe" in source.stream
    assert "Editor.exe" in source.others[0]
    for summary in (stored.summary(), unpickle("summary")):
        assert (summary.frames, summary.hitches.tolist(), summary.source) == (5, [1], source)
        assert (summary.duration, summary.fps) == pytest.approx((0.1077, 5 / 0.1077))
        assert summary.percentiles[50] == pytest.approx(0.0169)
        assert "Game.exe" in repr(summary)


@pytest.mark.parametrize("name", ["keys", "angle"])
def test_a_trace(name):
    stored, current = unpickle("traces")[name], examples.traces()[name]
    assert type(stored) is sd.Trace
    assert stored.settings.items() <= current.settings.items()
    repeated = sd.simulate(**stored.settings)
    for column in (*COLUMNS, "stops"):
        assert_same_bits(getattr(stored, column), getattr(current, column), column)
        assert_same_bits(getattr(stored, column), getattr(repeated, column), column)
        assert not getattr(stored, column).flags.writeable
    assert repr(stored) == repr(current)
    assert repr(stored.inspect(0.25)) == repr(current.inspect(0.25))
    assert stored.to_dataframe().equals(current.to_dataframe())
    assert tuple(stored.to_dataframe())[: len(COLUMNS)] == COLUMNS
    drawings = [trace.plot(ax=Figure().subplots()) for trace in (stored, current)]
    assert drawings[0].artists.keys() == drawings[1].artists.keys() != set()


def test_a_row():
    stored, current = unpickle("row"), examples.traces()["keys"].inspect(30)
    assert type(stored) is type(current)
    assert dict(stored) == {name: current[name] for name in ("frame", *COLUMNS)}
    assert stored.gap == current.gap
    assert repr(stored).startswith("Frame 30")


def test_a_step():
    stored = unpickle("step")
    assert type(stored) is sd.Step
    assert_same_step((stored.position, stored.velocity), examples.step())


def test_a_loop_simulation():
    stored, current = unpickle("loop_simulation"), examples.loop_simulation()
    assert type(stored) is sd.loop.Simulation
    assert repr(stored) == repr(current)
    assert_same_bits(sd.loop.simulate(**stored.settings).screen, stored.screen)


def test_a_diagnosis():
    stored = unpickle("diagnosis")
    assert type(stored) is sd.jitter.Diagnosis
    assert repr(stored).startswith(f"{stored.cause}: {stored.finding}")


@pytest.mark.parametrize("name", ["steady", "keys", "targets"])
def test_a_sweep_and_the_replay_of_each_cell(name):
    stored, current = load_sweep(name), examples.sweeps()[name]
    assert_same_coordinates(current, stored)
    assert list(current.data_vars) == list(stored.data_vars)
    for metric, values in stored.data_vars.items():
        assert current[metric].dims == values.dims
        assert current[metric].units == values.units
        np.testing.assert_array_equal(current[metric], values, metric)
    for index in np.ndindex(stored.final_position.shape):
        cell = stored.isel(dict(zip(stored.final_position.dims, index, strict=True)))
        trace = sd.replay(cell)
        assert trace.end_position[-1] == cell.final_position.item()
        assert np.abs(trace.end_velocity).max() == cell.peak_speed.item()


def test_a_loop_sweep():
    stored, current = load_sweep("loop"), examples.loop_sweep()
    assert_same_coordinates(current, stored)
    for metric, values in stored.data_vars.items():
        assert current[metric].dims == values.dims
        assert current[metric].units == values.units
        # The order in which BLAS adds differs between machines.
        np.testing.assert_allclose(current[metric], values, rtol=1e-12, atol=1e-15, err_msg=metric)


@pytest.mark.parametrize(("name", "metric"), [("steady", "overshoot_up"), ("loop", "jitter")])
def test_a_sweep_can_be_drawn(name, metric):
    stored = load_sweep(name)
    first = dict.fromkeys(stored[metric].dims[2:], 0)
    assert sd.plot.sweep(stored.isel(first), metric, ax=Figure().subplots()).artists
