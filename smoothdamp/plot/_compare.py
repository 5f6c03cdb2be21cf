"""Several runs on shared axes."""

import dataclasses
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .._analysis.parting import Parting, find_parting
from .._base import checks
from .._grid.arguments import is_list
from .._runs.trace import Trace
from ._canvas import Drawing, Traces, finish, labelled, legend_beside, panels
from ._style import series_style
from ._thinning import outline

_COLUMNS = {
    "position": ("end_position", "position (units)"),
    "velocity": ("end_velocity", "velocity (units/s)"),
    "gap": ("gap", "gap to the target (units)"),
}
_VISIBLE = 0.05  # of a panel's height


@dataclasses.dataclass(frozen=True, repr=False)
class Comparison(Drawing):
    """A `Drawing` with `partings`: for each run after the first, where it leaves the first.

    A parting has the `time`, the labels of the runs whose `guards` fired there, the greatest
    `distance` between the two, and that distance's `distance_time`. The time is None for runs that
    stay together, and 0 for those that move apart from the start.
    """

    partings: dict[str, Parting]

    def __repr__(self) -> str:
        return "\n".join(f"{label} {parting}" for label, parting in self.partings.items())


def compare(
    traces: Traces,
    columns: str | Sequence[str] = "position",
    *,
    tolerance: float | None = None,
    ax: Axes | Sequence[Axes] | None = None,
) -> Comparison:
    """Draw runs together, and say where each parts from the first.

    Parameters
    ----------
    traces
        A list, which is labelled by the settings that differ, or a dict with labels of your own.
    columns
        ``"position"``, ``"velocity"`` or ``"gap"``, or several for a panel each. All are taken
        after the step, as on screen. Shake shows only in the gap.
    tolerance
        Runs part when their positions first differ by more than this, or else at the guard that
        started that difference. By default it is the longest way covered in one frame, or a
        hundredth of that if the runs have the same frame times, and at most a twentieth of the
        range of the position or gap that is drawn.
    ax
        Where to draw: one axes for each column.
    """
    runs = labelled(traces)
    if len(runs) < 2:
        raise ValueError("traces must hold at least two runs to compare, not one")
    asked = columns if is_list(columns) else [columns]
    names = [checks.choice("columns", name, _COLUMNS) for name in asked or [None]]
    if tolerance is not None:
        tolerance = checks.number("tolerance", tolerance, checks.NOT_NEGATIVE)
    first, *others = runs
    heights = [_range_of(runs.values(), _COLUMNS[name][0]) for name in names if name != "velocity"]
    visible = _VISIBLE * min(filter(None, heights), default=np.inf)
    partings = {
        label: find_parting({first: runs[first], label: runs[label]}, tolerance, visible)
        for label in others
    }
    height = 1.4 + 2.2 * len(names) + 0.17 * len(partings)
    axes = panels(ax, len(names), 1, (9, height), sharex=True)

    artists: dict[str, Artist] = {}
    for panel, name in zip(axes, names, strict=True):
        column, axis_label = _COLUMNS[name]
        prefix = f"{name}: " if len(names) > 1 else ""
        for index, (label, run) in enumerate(runs.items()):
            style = series_style(index, len(runs))
            points = outline(run.end_time, getattr(run, column))
            (artists[prefix + label],) = panel.plot(*points, label=label, **style)
            if label in partings and (time := partings[label].time):
                line = panel.axvline(time, **style | {"linewidth": 0.9, "alpha": 0.7})
                artists[f"{prefix}{label} parts"] = line
        finish(panel, "time (s)" if panel is axes[-1] or ax is not None else "", axis_label)

    comparison = Comparison(axes, artists, partings)
    notes = [f"Against {first}:", *repr(comparison).splitlines()]
    axes[0].set_title(
        "\n".join(textwrap.fill(note, 95) for note in notes), loc="left", size="small"
    )
    legend_beside(axes[0])
    return comparison


def _range_of(runs: Iterable[Trace], column: str) -> float:
    values = np.concatenate([getattr(run, column) for run in runs], dtype=float)
    finite = values[np.isfinite(values)]
    return float(np.ptp(finite)) if finite.size else 0.0
