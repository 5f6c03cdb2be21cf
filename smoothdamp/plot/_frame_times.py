"""A recording's frame times, in order and by rank."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist

from .._base import checks
from ..timing import Recorded
from ._canvas import Drawing, finish, panels
from ._style import series_style
from ._thinning import outline, sparse


def frame_times(recorded: Recorded, *, ax: Any = None) -> Drawing:
    """Draw each frame's time with the hitches marked, and their percentiles beside it.

    Parameters
    ----------
    recorded : timing.Recorded
        Such as `read_frame_times` gives.
    ax : two Axes, optional
        Where to draw, in place of a new figure.

    Returns
    -------
    Drawing
    """
    if not isinstance(recorded, Recorded):
        raise TypeError(f"recorded must be a timing.Recorded, not {checks.show(recorded)}")
    summary, ms, time = recorded.summary(), recorded.dt * 1e3, np.cumsum(recorded.dt)
    series, ranks = panels(ax, 1, 2, (10, 3.8), sharey=True, width_ratios=(3, 1))
    line: dict[str, Any] = series_style(0) | {"linewidth": 1}
    artists: dict[str, Artist] = {}
    (artists["frame time"],) = series.plot(*outline(time, ms), label="frame time", **line)
    middle = summary.percentiles[50] * 1e3
    artists["median"] = series.axhline(middle, label=f"median, {middle:.3g} ms", **series_style(2))
    if len(summary.hitches):
        shown = sparse(summary.hitches, len(ms))
        label, colour = f"hitches: {len(summary.hitches):,}", series_style(1)["color"]
        (artists["hitches"],) = series.plot(
            time[shown], ms[shown], "o", color=colour, fillstyle="none", label=label
        )
    percents = np.linspace(0, 100, 1001)
    (artists["percentiles"],) = ranks.plot(percents, np.percentile(ms[ms > 0], percents), **line)

    finish(series, "time (s)", "frame time (ms)")
    finish(ranks, "percentile", "" if ax is None else "frame time (ms)")
    series.set_ylim(bottom=0)
    series.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False)
    title = f"{summary.frames:,} frames at {summary.fps:.1f} fps"
    if recorded.source and recorded.source.stream:
        title = f"{recorded.source.stream[:60]}: {title}"
    series.set_title(title, loc="left", pad=30, parse_math=False)
    return Drawing([series, ranks], artists)
