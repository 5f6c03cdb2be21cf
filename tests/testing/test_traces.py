import pandas as pd
import pytest

import smoothdamp as sd
from smoothdamp.testing import assert_traces_close


def test_rounding_passes_by_default_but_not_without_a_tolerance():
    runs = [sd.simulate(precision=precision) for precision in ("float32", "mono")]
    assert_traces_close(*runs)
    with pytest.raises(AssertionError):
        assert_traces_close(*runs, rtol=0)


def test_the_first_frame_that_differs_is_named_with_its_columns():
    runs = [sd.simulate(name, dt=0.03333) for name in ("unity", "gems")]
    with pytest.raises(AssertionError, match=r"(?s)in frame 41 .*end_velocity is 0\.0, expected"):
        assert_traces_close(*runs)


def test_a_run_that_ends_early_differs():
    with pytest.raises(AssertionError, match="there are 60 frames, expected 240"):
        assert_traces_close(sd.simulate(duration=1), sd.simulate())


def test_a_nan_equals_only_a_nan():
    paused = {"dt": sd.timing.Recorded([0, 0.02])}
    assert_traces_close(sd.simulate(**paused), sd.simulate(**paused))
    with pytest.raises(AssertionError, match="end_velocity is nan"):
        assert_traces_close(sd.simulate(**paused), sd.simulate("unity_6_3", **paused))


def test_a_saved_run_matches_exactly(tmp_path):
    sd.simulate().to_dataframe().to_csv(tmp_path / "run.csv")
    # Before 3.1, pandas' own parser can miss a double's last digit.
    saved = pd.read_csv(tmp_path / "run.csv", converters={"time": float, "end_time": float})
    assert_traces_close(sd.simulate(), saved, rtol=0)
    with pytest.raises(AssertionError, match="frame 1 "):
        assert_traces_close(sd.simulate(smooth_time=0.9), saved[["end_position"]], rtol=0)


@pytest.mark.parametrize("expected", [None, [1, 2], {"speed": [1]}, {"gap": [1], "dt": [1, 2]}])
def test_what_is_no_trace_is_refused(expected):
    with pytest.raises(TypeError, match="expected must be a Trace"):
        assert_traces_close(sd.simulate(), expected)


def test_vector_runs_are_compared_by_component_and_never_with_a_number():
    path = sd.inputs.Samples([0, 1], [[0, 0], [1, 2]])
    run = sd.simulate("exact", target=path)
    assert_traces_close(run, run.to_dataframe())
    with pytest.raises(AssertionError, match="end_position_y is"):
        assert_traces_close(run, sd.simulate("unity", target=path))
    with pytest.raises(ValueError, match="different components"):
        assert_traces_close(run, sd.simulate("exact", target=1, duration=1))
