import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_array_equal

import smoothdamp as sd

FPS = np.arange(20, 60)


def test_each_smoother_gets_a_line_against_frame_rate():
    result = sd.sweep(["gems", "unity"], dt=1 / FPS[::-1])
    drawing = sd.plot.sweep(result, "peak_speed")
    assert list(drawing.artists) == ["gems", "unity"]
    for name, line in drawing.artists.items():
        assert_array_equal(line.get_xdata(), FPS)
        assert_array_equal(line.get_ydata(), result.peak_speed.sel(smoother=name)[::-1])
    (ax,) = drawing.axes
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("frame rate (fps)", "peak speed (units/s)")


def test_two_numeric_dimensions_make_a_heat_map():
    keys = [sd.inputs.KeyCycle(neutral=neutral) for neutral in (0, 0.2, 0.4)]
    result = sd.sweep("zero_check", input=keys, dt=1 / FPS)
    drawing = sd.plot.sweep(result)
    assert_array_equal(drawing.artists["overshoot_up"].get_array(), result.overshoot_up)
    assert drawing.axes[0].get_ylabel() == "neutral (s)"


def test_maps_of_several_smoothers_share_one_colour_scale():
    result = sd.sweep(["gems", "zero_check"], dt=1 / FPS, smooth_time=[0.5, 1])
    limits = {mesh.get_clim() for mesh in sd.plot.sweep(result.overshoot_up).artists.values()}
    assert limits == {(0, result.overshoot_up.max().item())}


def test_lines_can_be_asked_for_instead_of_a_map():
    result = sd.sweep(dt=[1 / 30, 1 / 60], smooth_time=[0.5, 1, 2])
    lines = sd.plot.sweep(result, "peak_speed", x="smooth_time", kind="lines").artists
    assert_array_equal(lines["60 fps"].get_ydata(), result.peak_speed[1])


def test_seeds_become_a_median_and_a_band():
    timings = [sd.timing.VSync(refresh) for refresh in (30, 60, 144)]
    speeds = sd.sweep(dt=timings, seed=range(9)).peak_speed
    artists = sd.plot.sweep(speeds).artists
    assert_array_equal(artists["peak_speed"].get_xydata().T, [[30, 60, 144], speeds.median("seed")])
    band = artists["peak_speed range"].get_paths()[0].vertices[:, 1]
    assert set(band) == {*speeds.min("seed").values, *speeds.max("seed").values}


def test_entries_without_an_order_become_labelled_points():
    speeds = sd.sweep(dt=[1 / 60, sd.timing.VSync()], seed=range(5)).peak_speed
    drawing = sd.plot.sweep(speeds)
    assert [tick.get_text() for tick in drawing.axes[0].get_xticklabels()] == ["60 fps", "VSync()"]
    assert_array_equal(drawing.artists["peak_speed"].get_ydata(), speeds.median("seed"))


def test_it_draws_on_the_axes_that_it_is_given():
    figure, ax = pyplot.subplots()
    drawing = sd.plot.sweep(sd.sweep(dt=1 / FPS), ax=ax)
    assert (drawing.figure, list(ax.lines)) == (figure, list(drawing.artists.values()))
    assert pyplot.get_fignums() == [figure.number]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "peak_sped"}, "Did you mean 'peak_speed'"),
        ({"x": "seed"}, "x must be one of"),
        ({"kind": "lines"}, "select some first"),
    ],
)
def test_a_bad_request_is_named_and_opens_no_figure(options, message):
    with pytest.raises(ValueError, match=message):
        sd.plot.sweep(sd.sweep(dt=1 / FPS, smooth_time=range(1, 30)), **options)
    assert not pyplot.get_fignums()


def test_entries_that_go_up_by_a_factor_get_a_log_axis():
    result = sd.sweep(smooth_time=[0.01, 0.1, 1, 10], dt=1 / FPS)
    drawing = sd.plot.sweep(result)
    assert (drawing.axes[0].get_xscale(), drawing.axes[0].get_yscale()) == ("linear", "log")
    corners = drawing.artists["overshoot_up"].get_coordinates()
    assert corners[0, :, 0].tolist() == pytest.approx(np.arange(19.5, 60))
    assert corners[:, 0, 1].tolist() == pytest.approx(10 ** np.arange(-2.5, 2))
    assert sd.plot.sweep(result.isel(dt=0)).axes[0].get_xscale() == "log"


def tick_labels(result):
    return [" ".join(t.get_text().split()) for t in sd.plot.sweep(result).axes[0].get_xticklabels()]


def test_labels_lose_their_long_decimals_unless_only_those_differ():
    hitches = [sd.timing.Hitch(dt) for dt in (1 / 30, 0.01000001, 0.01000002)]
    assert tick_labels(sd.sweep(dt=[1 / 60, *hitches])) == [
        *("60 fps", "Hitch(dt=0.033333)", "Hitch(dt=0.01000001)", "Hitch(dt=0.01000002)")
    ]


def test_only_some_of_many_unordered_entries_are_labelled():
    labels = tick_labels(sd.sweep(max_speed=[*range(1, 31), np.inf]))
    assert labels == [*map(str, range(1, 31, 3)), "inf"]
