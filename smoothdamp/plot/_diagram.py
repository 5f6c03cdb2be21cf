"""The update diagram: who read what, at which time, in one frame."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from .._base import checks
from ..loop import Report
from ._canvas import Drawing, panels

_GREY, _RED = "#868e96", "#e03131"
_STYLES: dict[str, dict[str, Any]] = {
    "update": {"color": _GREY, "linewidth": 2.5, "zorder": 2},
    "read": {"color": _RED, "linewidth": 1.5, "zorder": 3},
    "interpolated": {"color": _RED, "linewidth": 0.9, "linestyle": (0, (3, 2)), "zorder": 3},
}
Point = tuple[float, float]


def update_diagram(report: Report, frame: int | None = None, *, ax: Any = None) -> Drawing:
    """Draw one frame of an engine: a row for each part, grey arrows for updates, red for reads.

    A read runs from the time of the value to the time for which it is used, so a sound one is
    upright. An interpolator's reads are dashed, and slant because it bridges two times.

    Parameters
    ----------
    report : loop.Report
        From `Engine.run`.
    frame : int, optional
        By default, one with two fixed steps if there is any.
    ax : Axes, optional
        Where to draw, in place of a new figure.

    Returns
    -------
    Drawing
        Its arrows are named like ``"camera update 0"`` and ``"camera reads body 0"``.
    """
    if not isinstance(report, Report):
        raise TypeError(f"report must be a loop.Report, from Engine.run, not {checks.show(report)}")
    frame = checks.integer(
        "frame", report._default_frame() if frame is None else frame, 0, len(report.time) - 1
    )
    rows = report._log.order.rows
    (axes,) = panels(ax, 1, 1, (8, 1.7 + 0.48 * len(rows)))
    artists: dict[str, Artist] = {}
    arrows = list(report._arrows(frame))
    for arrow in arrows:
        ends = [(1e3 * time, row) for time, row in (arrow.tail, arrow.head)]
        artists[arrow.name] = _draw_arrow(axes, ends[0], ends[1], arrow.style)
    edges = {"frame start": 0.0, "frame end": 1e3 * float(report._log.frames.dt[frame])}
    for label, x in edges.items():
        artists[label] = axes.axvline(x, color=_GREY, linewidth=0.8, linestyle=":", zorder=0)
        above: dict[str, Any] = {
            "xycoords": ("data", "axes fraction"),
            "textcoords": "offset points",
        }
        axes.annotate(label, (x, 1), (0, 3), ha="center", **above)
    if fixed := [place for place, row in enumerate(rows) if row.fixed]:
        axes.axhspan(fixed[0] - 0.45, fixed[-1] + 0.45, color=_GREY, alpha=0.13, linewidth=0)

    names = [row.part.name + " (fixed)" * row.fixed for row in rows]
    axes.set_yticks(range(len(rows)), names, parse_math=False)
    axes.margins(x=0.08)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"game time from the start of frame {frame} (ms)")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    used = {arrow.style for arrow in arrows}
    keys = [Line2D([], [], label=style, **_STYLES[style]) for style in _STYLES if style in used]
    axes.legend(handles=keys, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return Drawing([axes], artists)


def _draw_arrow(axes: Axes, tail: Point, head: Point, style: str) -> Artist:
    axes.update_datalim([tail, head])
    if tail == head:
        return axes.plot(*head, "o", color=_GREY, markersize=8)[0]
    look: dict[str, Any] = _STYLES[style] | {"mutation_scale": 13, "shrinkA": 0, "shrinkB": 1}
    if style != "update":
        axes.plot(*tail, "o", color=_RED, markersize=3.5, zorder=3)
    return axes.add_patch(FancyArrowPatch(tail, head, arrowstyle="-|>", **look))
