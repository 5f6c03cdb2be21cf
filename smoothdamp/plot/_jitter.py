"""A logged signal, where it is out of step, and its frame times."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .._base import checks
from ..jitter import Diagnosis
from ._canvas import Drawing, finish, legend_beside, panels
from ._style import series_style
from ._thinning import outline, sparse

_SUSPECT = "#e03131"
_COMPONENT_STYLES = (0, 2, 3, 4, 6, 7)  # none that could be taken for the suspects' red


def jitter(diagnosis: Diagnosis | Mapping[str, Diagnosis], *, ax: Any = None) -> Drawing:
    """Draw a signal against true time, with its time error and the frame times beneath.

    Parameters
    ----------
    diagnosis : Diagnosis, or a dict of them by name
        Several signals of one log share the last panel, the frame times.
    ax : list of Axes, optional
        Two for each signal, and one more.

    Returns
    -------
    Drawing
    """
    named = dict(diagnosis) if isinstance(diagnosis, Mapping) else {"value": diagnosis}
    if not named or not all(isinstance(found, Diagnosis) for found in named.values()):
        raise TypeError(
            f"diagnosis must be a Diagnosis or a dict of them, not {checks.show(diagnosis)}"
        )
    time = next(iter(named.values())).time
    if not all(np.array_equal(found.time, time) for found in named.values()):
        raise ValueError("the diagnoses must share their times: draw each log by itself")
    heights = [2.2, 1.1] * len(named) + [1.1]
    axes = panels(ax, len(heights), 1, (9, sum(heights) + 1.4), sharex=True, height_ratios=heights)

    artists: dict[str, Artist] = {}
    for index, (name, found) in enumerate(named.items()):
        artists |= _signal(axes[2 * index], str(name), found)
        below = axes[2 * index + 1]
        (artists[f"{name} time error"],) = below.plot(
            *outline(time, 1000 * found.time_error),
            color=_SUSPECT if found.frames.size else "grey",
            linewidth=1,
            drawstyle="steps-pre",
        )
        if not found.frames.size:
            below.set_ylim(-1, 1)
        finish(below, "", "time error (ms)")
    dt = 1000 * np.diff(time)
    (artists["frame time"],) = axes[-1].plot(
        *outline(time, np.append(dt[0], dt)), color="grey", linewidth=1, drawstyle="steps-pre"
    )
    axes[-1].set_ylim(0, 1.1 * dt.max())
    finish(axes[-1], "time (s)", "frame time (ms)")
    return Drawing(axes, artists)


def _signal(ax: Axes, name: str, found: Diagnosis) -> dict[str, Artist]:
    rows = np.atleast_2d(found.values.T)
    # World coordinates far from each other would flatten every component's curve.
    shifted = np.ptp(rows) > 3 * np.ptp(rows, axis=1).max()
    if shifted:
        rows = rows - rows[:, :1]
    labels = [name] if len(rows) == 1 else [*"xyzw", *map(str, range(4, len(rows)))][: len(rows)]
    artists: dict[str, Artist] = {}
    for index, (label, row) in enumerate(zip(labels, rows, strict=True)):
        colour = series_style(_COMPONENT_STYLES[index % len(_COMPONENT_STYLES)])["color"]
        key = name if len(rows) == 1 else f"{name} {label}"
        (artists[key],) = ax.plot(
            *outline(found.time, row),
            ".-",
            color=colour,
            linewidth=0.7,
            markersize=np.interp(len(row), [50, 600], [7, 2.5]),
            label=label if len(rows) > 1 else "logged",
        )
    if found.frames.size:
        marked = sparse(found.frames, len(found.time))
        moving = rows[np.ptp(rows, axis=1) > 0]
        # A ring's size tells its error, so the worst stand out where most frames are wrong.
        size = np.abs(found.time_error[marked]) / np.abs(found.time_error).max()
        artists[f"{name} out of step"] = ax.scatter(
            np.tile(found.time[marked], len(moving)),
            moving[:, marked].ravel(),
            s=np.tile(120 * size, len(moving)) * np.interp(size.sum(), [10, 200], [1, 0.25]),
            facecolors="none",
            edgecolors=_SUSPECT,
            linewidths=0.9,
            label="out of step",
        )
    ax.set_title(f"{name}: {found.cause}", loc="left", parse_math=False)
    finish(ax, "", "change from the start (units)" if shifted else "value (units)")
    legend_beside(ax)
    return artists
