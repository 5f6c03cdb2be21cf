"""The picture of one run."""

import re
import textwrap
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._base import checks
from .._runs.trace import Row, Trace
from ._canvas import Drawing, finish, legend_beside, panels
from ._thinning import outline, sparse, stretches

# The colours of LSBUGPG/SmoothDamp's Graph scene, darkened to be read on white. The input's dots
# fall between the distance's dashes, since relative targeting makes those two lines one.
_LINES: dict[str, dict[str, Any]] = {
    "distance": {"color": "#e03131", "linestyle": (0, (4, 3)), "zorder": 2.4},
    "velocity": {"color": "#2b9a48", "linestyle": (0, (6, 1.5, 1, 1.5)), "zorder": 2.3},
    "input": {
        "color": "#2b7bd6",
        "linestyle": (2.2, (1.4, 5.6)),
        "zorder": 2.5,
        "label": "input x speed",
    },
    "position": {"color": "#c99700", "linestyle": "-", "zorder": 2.1},
    "target": {
        "color": "#cc39c0",
        "linestyle": (0, (3, 3)),
        "zorder": 2.2,
        "label": "target before update",
    },
    "gap": {"color": "#1fa3b8", "linestyle": (0, (4, 1, 1, 1, 1, 1)), "zorder": 2.0},
}


def trace(
    trace: Trace,
    *,
    distance: bool = True,
    velocity: bool = True,
    input: bool = True,
    position: bool = True,
    target: bool = True,
    gap: bool = False,
    width: float = 1.5,
    marks: bool = True,
    inspect: float | None = None,
    ax: Axes | None = None,
) -> Drawing:
    """Draw one run against time.

    A long run is thinned to the lowest and highest points of each sliver of time.

    Parameters
    ----------
    trace
        What `simulate` or `replay` returned.
    distance, velocity, input, position, target, gap
        Whether to draw each line. The input is multiplied by the speed, and left out if the target
        was given. The target is the one before the frame's update.
    width
        Of the lines, in points.
    marks
        Whether to ring the dead stops and shade the frames that overshoot.
    inspect
        A frame (int) or a time (float), to mark with a vertical line and read out.
    ax
        Where to draw.
    """
    switches = {name: checks.flag(name, on) for name, on in locals().items() if name in _LINES}
    if not isinstance(trace, Trace):
        raise TypeError(f"trace must be what simulate returned, not {checks.show(trace)}")
    width = checks.number("width", width, checks.Bounds("from 0.01 to 100 points", 0.01, 100))
    marks = checks.flag("marks", marks)
    row = None if inspect is None else trace.inspect(inspect)
    (axes,) = panels(ax, 1, 1, (9, 4.2))

    artists: dict[str, Artist] = {}
    for name, (time, values) in _series(trace).items():
        if switches[name]:
            style: dict[str, Any] = {
                "label": name,
                "marker": "o" if len(trace) == 1 else None,
            } | _LINES[name]
            (artists[name],) = axes.plot(*outline(time, values), lw=width, **style)
    if marks:
        artists |= _draw_marks(axes, trace)
    if row is not None:
        artists["inspect"] = axes.axvline(
            row.time, color=rcParams["text.color"], lw=0.8, label=_read_out(row)
        )

    finish(axes, "time (s)", "units; velocity in units/s" if switches["velocity"] else "units")
    axes.set_title(_wrapped(trace._title()), fontsize="medium")
    if artists:
        legend_beside(axes)
    return Drawing([axes], artists)


def _wrapped(title: str) -> str:
    """Breaks lines at commas only, so that a setting stays with its value."""
    unbreakable = re.sub(r"(?<!,) ", "\N{NO-BREAK SPACE}", title)
    return textwrap.fill(unbreakable, 75).replace("\N{NO-BREAK SPACE}", " ")


def _series(trace: Trace) -> dict[str, tuple[NDArray[Any], NDArray[Any]]]:
    series = {"distance": (trace.time, trace.distance), "velocity": (trace.time, trace.velocity)}
    if "speed" in trace.settings:
        series["input"] = (trace.time, trace.input * trace.settings["speed"])
    return series | {
        "position": (trace.time, trace.position),
        "target": (trace.time, trace.previous_target),
        "gap": (trace.end_time, trace.gap),
    }


def _draw_marks(ax: Axes, trace: Trace) -> dict[str, Artist]:
    marks: dict[str, Artist] = {}
    if len(trace.stops):
        frames = sparse(trace.stops - 1, len(trace))
        (marks["stops"],) = ax.plot(
            trace.end_time[frames],
            trace.end_velocity[frames],
            "o",
            color=rcParams["text.color"],
            fillstyle="none",
            markersize=9 if len(frames) <= 50 else 2,
            zorder=3,
            label="dead stop",
        )
    if len(spans := stretches(abs(trace._overshoots()) > 0)):
        starts, ends = trace.time[spans[:, 0]], trace.end_time[spans[:, 1]]
        marks["overshoots"] = ax.broken_barh(
            list(zip(starts, ends - starts, strict=True)),
            (0, 1),
            transform=ax.get_xaxis_transform(),
            color="#868e96",
            alpha=0.22,
            linewidth=0.5,
            label="overshoot",
        )
    return marks


def _read_out(row: Row) -> str:
    names = ("position", "target", "distance", "velocity")
    return "\n".join([f"frame {row.frame}", *(f"  {name} {row[name]:.4g}" for name in names)])
