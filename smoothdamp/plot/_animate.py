"""Runs played side by side: objects on tracks, or hands on dials."""

import base64
import functools
import html
import io
import math
import os
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from matplotlib.text import Text
from PIL import Image

from .._base import checks
from .._runs.trace import Trace
from ._canvas import Drawing, finish, labelled, panels
from ._style import series_style

_PICTURES_A_SECOND = 25  # a GIF counts in hundredths of a second, so 30 and 60 cannot be had
_MOST_PICTURES = 1500
_MOST_RUNS = 12
_DIALS_IN_A_ROW = 4
_DIAL_PITCH = (3.6, 3.9)  # across and down, in radii
_GREY = "#868e96"
_TARGET_LOOK: dict[str, Any] = {"ls": "", "marker": "o", "ms": 15, "mfc": "none", "mew": 1.5}


class _Follower(NamedTuple):
    """One run, its place in the picture, and the artists that move with it."""

    trace: Trace
    origin: tuple[float, float]
    body: Line2D
    target: Line2D
    readout: Text

    def show(self, time: float) -> None:
        position, target = _on_screen(self.trace, time)
        x, y = self.origin
        if (period := self.trace.settings.get("period")) is None:
            self.body.set_data([position], [y])
            self.target.set_data([target], [y])
        else:
            with np.errstate(all="ignore"):  # a run may blow up
                angles = np.array([position, target]) / period * math.tau
                across, up = x + np.sin(angles), y + np.cos(angles)
            self.body.set_data([x, across[0]], [y, up[0]])
            self.target.set_data(across[1:], up[1:])
        self.readout.set_text(f"{position:z.2f}" if abs(position) < 1e5 else f"{position:.2e}")


class Movie:
    """What `animate` made. It plays as a notebook cell's last value, and `save` writes a GIF.

    Attributes
    ----------
    times
        The moment of the runs that each picture shows, in seconds.
    """

    def __init__(self, ax: Axes, followers: dict[str, _Follower], times: Sequence[float]) -> None:
        self.times = tuple(times)
        self._followers = followers
        self._clock = ax.set_title("", loc="left", family="monospace", fontsize="medium")
        artists: dict[str, Artist] = {}
        for label, follower in followers.items():
            artists[label] = follower.body
            artists[f"{label} target"] = follower.target
            artists[f"{label} readout"] = follower.readout
        self._drawing = Drawing([ax], artists | {"clock": self._clock})
        self.at(0)

    def at(self, time: float) -> Drawing:
        """Move the drawing to what is on screen at `time` seconds, and return it."""
        time = checks.number("time", time, checks.NOT_NEGATIVE)
        for follower in self._followers.values():
            follower.show(time)
        first, *others = (follower.trace for follower in self._followers.values())
        clock = f"{time:.2f} s"
        steering = first.settings.get("input")
        if steering is not None and all(run.settings.get("input") == steering for run in others):
            clock += f"   input {first.input[max(_frames_done(first, time) - 1, 0)]:+z.2f}"
        self._clock.set_text(clock)
        return self._drawing

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a looping GIF to `path`, which ends in ``.gif``."""
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"path must be the name of a .gif file, not {checks.show(path)}")
        if Path(path).suffix.lower() != ".gif":
            raise ValueError(f"path must end in .gif, not {checks.show(os.fspath(path))}")
        Path(path).write_bytes(self._gif)

    @functools.cached_property
    def _gif(self) -> bytes:
        figure, moving = self._drawing.figure, self._drawing.artists.values()
        own_canvas = figure.canvas
        canvas: Any = FigureCanvasAgg(figure)
        try:
            # What stands still is drawn once, which is most of the work.
            for artist in moving:
                artist.set_animated(True)
            canvas.draw()
            scenery = canvas.copy_from_bbox(figure.bbox)
            pictures: list[Image.Image] = []
            for time in self.times:
                self.at(time)
                canvas.restore_region(scenery)
                for artist in moving:
                    figure.draw_artist(artist)
                picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
                # With one palette, the file holds only what changes between pictures.
                palette = (
                    pictures[0] if pictures else picture.quantize(48, Image.Quantize.MAXCOVERAGE)
                )
                pictures.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
        finally:
            for artist in moving:
                artist.set_animated(False)
            figure.set_canvas(own_canvas)
        stream = io.BytesIO()
        timing = {"duration": 1000 // _PICTURES_A_SECOND, "loop": 0}
        pictures[0].save(stream, "GIF", save_all=True, append_images=pictures[1:], **timing)
        return stream.getvalue()

    def __repr__(self) -> str:
        return f"<Movie of {'; '.join(self._followers)}: {len(self.times):,} pictures>"

    def _repr_html_(self) -> str:
        # An image plays even in a notebook that is not trusted, where a script would not.
        words = html.escape(f"animation of {'; '.join(self._followers)}")
        data = base64.b64encode(self._gif).decode()
        return f'<img alt="{words}" src="data:image/gif;base64,{data}">'


def animate(
    traces: Sequence[Trace] | Mapping[str, Trace], *, playback: float = 1.0, ax: Axes | None = None
) -> Movie:
    """Play runs side by side on one clock: a dot for each follower, and a ring for its target.

    Each picture shows the last frame that a run has finished, so their frame rates may differ. Runs
    with a `period` are hands on dials, where angles grow clockwise from the top, as Unity's
    headings do from above.

    Parameters
    ----------
    traces
        Up to 12 runs: a list, labelled by the settings in which they differ, or a dict by label.
    playback
        Seconds of the runs in a second of the movie. 0.1 is slow enough to see single frames.
    ax
        Where to draw. By default, a figure of the movie's own.
    """
    runs = labelled(traces)
    if len(runs) > _MOST_RUNS:
        raise ValueError(f"traces has {len(runs):,} runs, and a movie can show {_MOST_RUNS}")
    angles = {trace.settings.get("period") is not None for trace in runs.values()}
    if len(angles) > 1:
        raise ValueError("traces must all have a period, for dials, or all have none, for tracks")
    times = _times(max(float(trace.end_time[-1]) for trace in runs.values()), playback)
    ax, followers = (_dials if angles.pop() else _tracks)(runs, ax)
    return Movie(ax, followers, times)


def _times(duration: float, playback: object) -> list[float]:
    rate = checks.number("playback", playback, checks.RATE)
    steps = duration / rate * _PICTURES_A_SECOND
    if steps > _MOST_PICTURES + 0.5:
        longest = _MOST_PICTURES / _PICTURES_A_SECOND
        raise ValueError(
            f"a run of {duration:.4g} s with playback={rate:g} is a movie of {duration / rate:.4g} "
            f"s; the limit is {longest:g} s. Raise playback, or shorten the run"
        )
    before_the_end = np.arange(max(round(steps), 1)) * rate / _PICTURES_A_SECOND
    return [*before_the_end.tolist(), duration]


def _frames_done(trace: Trace, time: float) -> int:
    # The slack keeps a frame that is late only by its dt's rounding to float32.
    return int(np.searchsorted(trace.end_time, time * (1 + 1e-7), side="right"))


def _on_screen(trace: Trace, time: float) -> tuple[float, float]:
    """The position and the target. A run that is over stays as it ended."""
    if done := _frames_done(trace, time):
        return float(trace.end_position[done - 1]), float(trace.target[done - 1])
    return float(trace.position[0]), float(trace.previous_target[0])


def _movie_axes(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is None:  # pyplot would have a notebook show a still beside the movie
        return Figure(figsize=size, dpi=100, layout="constrained").subplots()
    return panels(ax, 1, 1, size)[0]


def _markers(ax: Axes, index: int, **look: Any) -> tuple[Line2D, Line2D]:
    """A follower and its target."""
    colour = series_style(index)["color"]
    (body,) = ax.plot([], [], marker="o", ms=9, color=colour, **look)
    (target,) = ax.plot([], [], color=colour, **_TARGET_LOOK)
    return body, target


def _legend(ax: Axes) -> None:
    keys = [
        Line2D([], [], ls="", marker="o", ms=9, color=_GREY, label="position"),
        Line2D([], [], color=_GREY, label="target", **_TARGET_LOOK),
    ]
    ax.legend(
        handles=keys,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=2,
        frameon=False,
        borderaxespad=0.1,
        handletextpad=0.4,
    )


def _tracks(runs: dict[str, Trace], given: Axes | None) -> tuple[Axes, dict[str, _Follower]]:
    names = [textwrap.fill(label, 28) for label in runs]
    lines = max(name.count("\n") + 1 for name in names)
    ax = _movie_axes(given, (7.5, 1.0 + max(0.45, 0.2 * lines) * len(runs)))
    followers = {}
    for lane, (label, trace) in enumerate(runs.items()):
        readout = ax.text(1.01, lane, "", transform=ax.get_yaxis_transform(), va="center")
        followers[label] = _Follower(trace, (0, lane), *_markers(ax, lane), readout)
        for path in (trace.position[:1], trace.end_position, trace.previous_target, trace.target):
            if (shown := path[np.abs(path) <= checks.FLOAT32_MAX]).size:
                ax.update_datalim([(shown.min(), lane), (shown.max(), lane)])
    ax.text(1.01, 0, "-0.00e+00", transform=ax.transAxes, alpha=0)  # room for any readout
    ax.autoscale_view()
    ax.set_yticks(range(len(runs)), names, parse_math=False)
    ax.set_ylim(len(runs) - 0.5, -0.5)
    finish(ax, "position (units)", "")
    _legend(ax)
    return ax, followers


def _dials(runs: dict[str, Trace], given: Axes | None) -> tuple[Axes, dict[str, _Follower]]:
    rows = math.ceil(len(runs) / _DIALS_IN_A_ROW)
    columns = math.ceil(len(runs) / rows)
    names = [textwrap.fill(label, 24) for label in runs]
    across, down = _DIAL_PITCH
    down += 0.27 * max(name.count("\n") for name in names)
    width = max(columns, 2.4) * across
    ax = _movie_axes(given, (0.66 * width, 0.5 + 0.66 * down * rows))
    followers = {}
    for index, (label, trace) in enumerate(runs.items()):
        x, y = across * (index % columns), -down * (index // columns)
        ax.add_patch(Circle((x, y), 1, fill=False, color=_GREY))
        for quarter, (right, up) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)], start=-1):
            mark = f"{trace.settings['period'] * quarter / 4:.4g}"
            place = (x + 1.38 * right, y + 1.3 * up)
            ax.text(*place, mark, ha="center", va="center", color=_GREY, fontsize="small")
        ax.text(x, y - 1.9, names[index], ha="center", va="top", parse_math=False)
        readout = ax.text(x, y - 1.67, "", ha="center", va="center", fontweight="bold")
        followers[label] = _Follower(
            trace, (x, y), *_markers(ax, index, lw=2.5, markevery=[1]), readout
        )
    middle = across * (columns - 1) / 2
    ax.set(xlim=(middle - width / 2, middle + width / 2), ylim=(1.6 - down * rows, 1.6))
    ax.set_aspect("equal")
    ax.set_axis_off()
    _legend(ax)
    return ax, followers
