"""The dimensions and coordinates of a sweep's dataset."""

import math

import numpy as np
import pytest
import xarray as xr

import smoothdamp as sd
from smoothdamp.inputs import Jump, KeyCycle, Sine
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync
from tests import twin
from tests.helpers import assert_same_sweep


def test_the_default_metrics_are_five():
    assert list(sd.sweep().data_vars) == [
        *("overshoot_up", "overshoot_down", "stop_count", "peak_speed", "final_position")
    ]


def test_stop_count_is_a_whole_number():
    assert sd.sweep().stop_count.dtype.kind == "i"


@pytest.mark.parametrize(
    "speeds", [[3, 1, 2], (3, 1), range(5, 0, -2), np.array([0.5, 0.1], np.float32), [7]], ids=repr
)
def test_a_list_range_or_array_becomes_a_dimension(speeds):
    result = sd.sweep(speed=speeds)
    assert result.peak_speed.dims == ("speed",)
    assert result.speed.values.tolist() == list(speeds)


@pytest.mark.parametrize("dtype", [">f8", ">i4", "<f8", "float16", "longdouble"])
def test_a_cell_can_be_selected_whatever_type_its_array_had(dtype):
    result = sd.sweep(speed=np.array([1, 3], dtype))
    assert result.peak_speed.sel(speed=3).item() == sd.sweep(speed=3).peak_speed.item()


def test_coordinates_are_the_numbers_as_passed_and_not_as_stored():
    assert sd.sweep(dt=[1 / 60, 0.1]).dt.values.tolist() == [1 / 60, 0.1]


def test_changing_a_passed_array_leaves_the_result_alone():
    smooth_times = np.array([0.1, 0.2])
    result = sd.sweep(smooth_time=smooth_times)
    smooth_times[0] = 9
    assert result.smooth_time.values.tolist() == [0.1, 0.2]


def test_settings_that_were_not_swept_are_scalar_coordinates():
    assert {name: value.item() for name, value in sd.sweep(dt=0.02).coords.items()} == {
        "smoother": "unity",
        "precision": "float32",
        "input": "KeyCycle()",
        "targeting": "relative",
        "speed": 2,
        "dt": 0.02,
        "fps": 50,
        "duration": 4,
        "smooth_time": 1,
        "max_speed": math.inf,
        "position": 0,
        "velocity": 0,
        "seed": 0,
    }


def test_a_given_target_has_no_steering_coordinates():
    result = sd.sweep(target=1)
    assert {"target", "input", "targeting", "speed"} & set(result.coords) == {"target"}


def test_frame_rates_are_rounded_so_that_they_can_be_selected():
    result = sd.sweep(dt=1 / np.arange(20, 241))
    assert result.fps.dims == ("dt",)
    assert result.fps.values.tolist() == list(range(20, 241))


def test_only_steady_frame_times_have_a_frame_rate():
    assert "fps" not in sd.sweep(dt=VSync()).coords
    np.testing.assert_equal(sd.sweep(dt=[VSync(), 0.02]).fps.values, [np.nan, 50])


def test_labels_are_strings_if_any_entry_is_not_a_number():
    result = sd.sweep(target=[1.5, Jump(2), np.cos], dt=[VSync(miss=0.5), 0.02])
    assert result.target.values.tolist() == ["1.5", "Jump(at=2.0)", "cos"]
    assert result.dt.values.tolist() == ["VSync(miss=0.5)", "0.02"]


def test_functions_of_one_name_get_labels_of_their_own():
    result = sd.sweep(target=[lambda time: time, lambda time: -time])
    assert result.target.values.tolist() == ["<lambda>", "<lambda> #2"]


def test_long_recordings_get_short_labels_of_their_own():
    frames = np.linspace(0.01, 0.02, 500)
    first, second = sd.sweep(dt=[Recorded(frames), Recorded(frames[::-1])]).dt.values
    assert first != second
    assert len(first) < 60


@pytest.mark.parametrize(
    ("name", "make", "number"),
    [
        ("input", lambda value: KeyCycle(neutral=value), "neutral"),
        ("target", Sine, "frequency"),
        ("dt", lambda value: Unsteady(0.01, value), "high"),
        ("dt", lambda value: VSync(miss=value), "miss"),
        ("dt", Hitch, "usual_dt"),
    ],
)
def test_the_one_number_that_entries_differ_in_is_a_coordinate(name, make, number):
    result = sd.sweep(**{name: [make(0.5), make(0.25)]})
    assert result[number].dims == (name,)
    assert result[number].values.tolist() == [0.5, 0.25]


def test_entries_that_differ_in_two_numbers_get_neither():
    result = sd.sweep(input=[KeyCycle(), KeyCycle(positive=2, neutral=0.5)])
    assert not {"positive", "neutral"} & set(result.coords)


def test_a_default_duration_that_varies_lies_along_the_inputs():
    result = sd.sweep(input=[KeyCycle(), KeyCycle(neutral=0)])
    assert result.duration.dims == ("input",)
    assert result.duration.values.tolist() == [4, 2]


@pytest.mark.parametrize(
    "grid",
    [
        {},
        {"smoother": ["gems", "unity"], "dt": [0.01, 0.02], "max_speed": [1, math.inf]},
        {"input": [KeyCycle(), KeyCycle(snap=True)], "dt": [0.02, VSync()], "seed": range(3)},
        {"target": [1, np.cos], "period": [None, 360], "dt": Recorded([0.02, 0] * 200)},
    ],
)
def test_a_dataset_round_trips_through_netcdf(tmp_path, grid):
    result = sd.sweep(**grid, metrics=twin.METRICS)
    result.to_netcdf(tmp_path / "sweep.nc", engine="scipy")
    loaded = xr.load_dataset(tmp_path / "sweep.nc", engine="scipy")
    loaded["stop_count"] = loaded.stop_count.astype(np.int64)  # netCDF 3 has only 32 bits
    assert_same_sweep(loaded, result)
