"""What pictures say in words, in which units and colours, and at the ends of the number range."""

import numpy as np
import pytest
from matplotlib import pyplot

import smoothdamp as sd
from smoothdamp.plot._style import colour_of

DTS = 1 / np.arange(20, 241)


def title(drawing):
    return " ".join(drawing.figure.get_suptitle().split())


@pytest.mark.parametrize(
    ("settings", "finding"),
    [
        ({"dt": 0.01667}, "unity overshoots by 0.2599 units up, and stops dead once"),
        ({"dt": 0.03333}, "unity never overshoots, and stops dead twice"),
        (
            {"smoother": "exact", "target": lambda time: 10 * time, "smooth_time": 0.2},
            "exact never overshoots, and trails its target by up to 2 units",
        ),
        (
            {"dt": sd.timing.Recorded([0, 0.1]), "target": sd.inputs.Sine(1)},
            "unity turns NaN or infinite in frame 0",
        ),
    ],
)
def test_a_trace_states_its_finding(settings, finding):
    assert title(sd.simulate(**settings).plot()) == finding


@pytest.mark.parametrize(("targeting", "unit"), [("relative", "units"), ("absolute", "units/s")])
def test_each_line_of_a_trace_is_on_an_axis_of_its_own_unit(targeting, unit):
    artists = sd.simulate(targeting=targeting).plot().artists
    assert artists["velocity"].axes.get_ylabel() == "velocity (units/s)"
    assert artists["position"].axes.get_ylabel() == "position (units)"
    assert artists["input"].axes.get_ylabel().endswith(f"({unit})")


def test_a_single_axes_gets_every_line_and_leaves_the_figures_title_alone():
    figure, ax = pyplot.subplots()
    sd.simulate("gems").plot(ax=ax)
    drawing = sd.simulate().plot(ax=ax)
    assert {artist.axes for artist in drawing.artists.values()} == {ax}
    assert (drawing.axes, figure.get_suptitle()) == ([ax], "")
    assert ax.get_title().startswith("unity overshoots")
    assert "gems" not in ax.get_title()


def test_a_smoother_has_one_colour_whatever_its_place():
    names = ["exact", "unity"]
    runs = [sd.simulate(name) for name in names]
    swept = sd.plot.sweep(sd.sweep(names[::-1], dt=DTS[:3]))
    for drawing in (sd.plot.compare(runs), sd.plot.animate(runs).at(0), swept):
        assert [drawing.artists[name].get_color() for name in names] == list(map(colour_of, names))
    assert runs[0].plot().artists["position"].get_color() == colour_of("exact")


def test_an_overshoot_that_comes_and_goes_is_dots_with_its_share_in_the_legend():
    result = sd.sweep(["unity", "zero_check"], dt=DTS)
    drawing = sd.plot.sweep(result)
    assert drawing.artists["unity"].get_linestyle() == "None"
    legend = [text.get_text() for text in drawing.axes[0].get_legend().get_texts()]
    assert legend == ["unity: 81%", "zero_check: 0%"]
    assert title(drawing) == (
        "unity overshoots upward, by up to 0.2663 units in all; zero_check does not"
    )


def test_a_sweep_names_the_worst_case_of_its_first_metric():
    cruise = {"target": lambda time: 10 * time, "smooth_time": 0.2, "duration": 3}
    result = sd.sweep(["unity", "lerp"], dt=[1 / 30, 1 / 60], metrics="deviation", **cruise)
    assert title(sd.plot.sweep(result)) == (
        "Deviation reaches 0.2917 units with lerp at 30 fps; with unity, 0.1463 units at most"
    )


def test_where_the_highest_line_is_flat_a_sweep_names_the_one_that_varies_most():
    held = {"input": 1, "smooth_time": 0.1, "duration": 1, "dt": [1 / 20, 1 / 60, 1 / 240]}
    result = sd.sweep(["unity", "exact", "exact_relative"], **held)
    assert title(sd.plot.sweep(result, "final_position")) == (
        "Final position varies most with exact: from 12.91 units at 20 fps to 18.7 units at 240 fps"
    )


def test_a_loops_times_are_in_milliseconds_as_in_its_table():
    result = sd.loop.sweep(dt=[1 / 60, 1 / 144], interpolation="interpolate")
    drawing = sd.plot.sweep(result, "latency")
    assert title(drawing) == "Latency is 20.00 ms throughout"
    assert drawing.axes[0].get_ylabel() == "latency (ms)"
    assert drawing.axes[0].yaxis.get_major_formatter()(0.02) == "20"
    run = sd.loop.simulate(interpolation="interpolate")
    assert title(run.plot()) == "The body is drawn 20.00 ms late, with no timing jitter"


def test_a_few_springs_are_lines_and_many_are_a_map():
    result = sd.sweep([sd.Spring(tenths / 10) for tenths in range(1, 9)], dt=DTS[:3], target=1)
    assert sd.plot.sweep(result).axes[0].get_ylabel() == "damping ratio"
    few = sd.plot.sweep(result.isel(smoother=[0, 4]))
    assert list(few.artists) == ["damping_ratio 0.1", "damping_ratio 0.5"]


HUGE = {"position": 1e308, "velocity": -1e308, "precision": "float64"}


@pytest.mark.parametrize(
    "draw",
    [
        lambda: sd.simulate(**HUGE).plot(),
        lambda: sd.plot.compare([sd.simulate(**HUGE), sd.simulate(**HUGE | {"position": -1e308})]),
        lambda: sd.plot.sweep(sd.sweep(dt=DTS[:3], **HUGE), "final_position"),
        lambda: sd.simulate(
            target=lambda t: np.outer(np.sin(9 * t), [1e308] * 2), precision="float64"
        ).plot(),
    ],
)
def test_numbers_too_large_for_an_axis_are_left_out_and_the_picture_says_so(draw):
    figure = draw().figure
    figure.draw_without_rendering()
    words = " ".join(text.get_text() for text in figure.findobj(pyplot.Text))
    assert "are not drawn" in " ".join(words.split())


def test_a_swept_setting_that_is_too_large_for_an_axis_is_refused():
    with pytest.raises(ValueError, match="position is too large for an axis"):
        sd.plot.sweep(sd.sweep(dt=DTS[:3], position=[-1e308, 1e308], precision="float64"))


def test_a_label_is_never_read_as_mathematics():
    sd.plot.compare({"$a_$": sd.simulate(), "$b_$": sd.simulate("gems")}).figure.canvas.draw()
