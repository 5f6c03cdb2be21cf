import base64
import re

import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageSequence

import smoothdamp as sd


def place(drawing, label):
    return drawing.artists[label].get_xdata()[0]


def heading(drawing, label, hand=None):
    """Degrees clockwise from the top of the dial."""
    centre = drawing.artists[hand or label].get_xydata()[0]
    return np.degrees(np.arctan2(*(drawing.artists[label].get_xydata()[-1] - centre)))


@pytest.mark.parametrize("targeting", ["relative", "absolute"])
def test_each_run_shows_its_last_finished_frame(targeting):
    runs = {f"{fps} fps": sd.simulate(dt=1 / fps, targeting=targeting) for fps in (10, 60)}
    movie = sd.plot.animate(runs)
    for time, frames in ((0.5, (4, 29)), (0.59, (4, 34)), (4, (39, 239))):
        drawing = movie.at(time)
        for (label, trace), frame in zip(runs.items(), frames, strict=True):
            assert place(drawing, label) == trace.end_position[frame]
            assert place(drawing, f"{label} target") == trace.target[frame]
            assert drawing.artists[f"{label} readout"].get_text() == f"{place(drawing, label):z.2f}"


def test_a_run_waits_at_its_start_and_stays_at_its_end():
    short = sd.simulate(position=3, target=5, duration=1)
    movie = sd.plot.animate({"short": short, "long": sd.simulate(duration=2)})
    assert movie.times[-1] == pytest.approx(2)
    assert place(movie.at(0), "short") == 3
    assert place(movie.at(2), "short") == short.end_position[-1]


def test_each_run_has_a_named_track_that_holds_its_whole_path():
    runs = [sd.simulate("gems"), sd.simulate("unity")]
    drawing = sd.plot.animate(runs).at(1)
    (ax,) = drawing.axes
    assert [label.get_text() for label in ax.get_yticklabels()] == ["gems", "unity"]
    assert [drawing.artists[name].get_ydata()[0] for name in ("gems", "unity")] == [0, 1]
    low, high = ax.get_xlim()
    assert all(low < run.target.min() and run.target.max() < high for run in runs)


def test_the_clock_gives_the_input_only_if_all_runs_share_it():
    def clock(other):
        movie = sd.plot.animate({"keys": sd.simulate(), "other": other})
        return movie.at(2.9).artists["clock"].get_text()

    assert clock(sd.simulate("gems")) == "2.90 s   input -1.00"
    assert clock(sd.simulate(input=1)) == "2.90 s"


@pytest.mark.parametrize("period", [360, 2 * np.pi])
def test_a_dial_turns_clockwise_from_the_top(period):
    trace = sd.simulate(target=period / 4, period=period)
    drawing = sd.plot.animate({"turn": trace}).at(1)
    assert heading(drawing, "turn") == pytest.approx(trace.end_position[59] / period * 360)
    assert heading(drawing, "turn target", hand="turn") == pytest.approx(90)


def test_dials_show_unity_coasting_clockwise_and_stopping_anticlockwise():
    runs = {
        label: sd.simulate(input=0, velocity=velocity, period=360)
        for label, velocity in (("clockwise", 90), ("anticlockwise", -90))
    }
    drawing = sd.plot.animate(runs).at(4)
    assert heading(drawing, "clockwise") > 10
    assert heading(drawing, "anticlockwise") == 0


def test_playback_sets_the_time_between_pictures():
    movie = sd.plot.animate([sd.simulate(duration=1)], playback=0.5)
    assert_allclose(movie.times, np.linspace(0, 1, 51), rtol=1e-6)


def test_the_gif_loops_in_real_time_with_the_follower_where_it_was_drawn(tmp_path):
    movie = sd.plot.animate({"run": sd.simulate(target=1, smooth_time=0.5, duration=0.4)})
    movie.save(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        assert (gif.n_frames, gif.info["duration"], gif.info["loop"]) == (11, 40, 0)
        pictures = [np.array(each.convert("RGB"), int) for each in ImageSequence.Iterator(gif)]
    for time, picture in zip(movie.times, pictures, strict=True):
        drawing = movie.at(time)
        x, y = drawing.axes[0].transData.transform((place(drawing, "run"), 0))
        blue = picture[len(picture) - round(y), :, 2] - picture[len(picture) - round(y), :, 0] > 100
        left_of_the_target = np.flatnonzero(blue[: picture.shape[1] * 3 // 4])
        assert left_of_the_target.mean() == pytest.approx(x, abs=1.5)


def test_a_notebook_gets_the_gif_and_no_still_beside_it(tmp_path):
    movie = sd.plot.animate({'"<$a_$>': sd.simulate(duration=0.2)})
    movie.save(tmp_path / "run.gif")
    page = re.fullmatch(r'<img alt="[^"<]*" src="data:image/gif;base64,(.*)">', movie._repr_html_())
    assert base64.b64decode(page[1]) == (tmp_path / "run.gif").read_bytes()
    assert pyplot.get_fignums() == []


def test_it_draws_on_given_axes_and_leaves_their_figure_usable(tmp_path):
    figure, ax = pyplot.subplots()
    canvas = figure.canvas
    movie = sd.plot.animate([sd.simulate(duration=0.2)], ax=ax)
    movie.save(tmp_path / "run.gif")
    assert movie.at(0).axes == [ax]
    assert figure.canvas is canvas
    assert not any(line.get_animated() for line in ax.lines)


@pytest.mark.parametrize("period", [None, 360])
def test_a_run_that_turns_nan_still_plays(period, tmp_path):
    frames = sd.timing.Recorded([0, 0.1, 0.1])
    paused = sd.simulate(target=sd.inputs.Jump(0.05), dt=frames, duration=0.3, period=period)
    movie = sd.plot.animate({"paused": paused})
    movie.save(tmp_path / "paused.gif")
    assert_array_equal(movie.at(0.1).artists["paused"].get_xdata()[-1], np.nan)


@pytest.mark.parametrize(
    ("settings", "playback", "message"),
    [
        ([{}, {"period": 360}], 1, "must all have a period"),
        ([{"speed": speed} for speed in range(13)], 1, "13 runs.*12"),
        ([{}], 0, "playback must be a positive rate"),
        ([{"duration": 600}], 1, "movie of 600 s; the limit is 60 s"),
    ],
)
def test_what_cannot_be_played_is_refused(settings, playback, message):
    with pytest.raises(ValueError, match=message):
        sd.plot.animate([sd.simulate(**each) for each in settings], playback=playback)


def test_only_a_gif_can_be_saved(tmp_path):
    with pytest.raises(ValueError, match=r"path must end in \.gif"):
        sd.plot.animate([sd.simulate()]).save(tmp_path / "run.mp4")
    assert list(tmp_path.iterdir()) == []
