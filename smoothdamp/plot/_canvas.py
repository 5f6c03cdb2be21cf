"""What all plots share: their axes, their labels and their result."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._base import checks
from .._runs.source import words_for
from .._runs.trace import Trace

Traces = Sequence[Trace] | Mapping[str, Trace]


@dataclasses.dataclass(frozen=True, repr=False)
class Drawing:
    """What a plot drew: its `figure`, its `axes` in reading order, and its `artists` by label."""

    axes: list[Axes]
    artists: dict[str, Artist]

    @property
    def figure(self) -> Figure:
        figure = self.axes[0].get_figure(root=True)
        assert isinstance(figure, Figure)
        return figure

    def __repr__(self) -> str:
        return f"<Drawing of {', '.join(self.artists)}>"

    def _ipython_display_(self) -> None:
        """A notebook shows the figure by itself, and needs no text beside it."""


def panels(
    ax: Any, rows: int, columns: int, size: tuple[float, float], **sharing: Any
) -> list[Axes]:
    """The caller's axes, or a new grid with `size` inches for the whole."""
    if ax is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=size, layout="constrained")
        return list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    given = list(np.ravel(np.array(ax, dtype=object)))
    if not all(isinstance(axes, Axes) for axes in given):
        raise TypeError(f"ax must be matplotlib Axes, or a list of them, not {checks.show(ax)}")
    if len(given) != rows * columns:
        raise ValueError(f"this plot has {rows * columns} panels, but ax has {len(given)}")
    return given


def finish(ax: Axes, x_label: str, y_label: str) -> None:
    ax.set(xlabel=x_label, ylabel=y_label)
    ax.grid(alpha=0.25, linewidth=0.6)
    ax.spines[["top", "right"]].set_visible(False)


def legend_beside(ax: Axes, title: str | None = None) -> None:
    """Outside the axes, the one place that no data can reach."""
    ax.legend(
        title=title, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, handlelength=2.8
    )


def labelled(traces: Any) -> dict[str, Trace]:
    """The traces by label: their keys, or else the settings in which they differ."""
    given = traces.values() if isinstance(traces, Mapping) else traces
    runs = [traces] if isinstance(traces, Trace) else list(given) if np.iterable(given) else []
    if not runs or not all(isinstance(run, Trace) for run in runs):
        raise TypeError(f"traces must be a list or dict of Traces, not {checks.show(traces)}")
    if isinstance(traces, Mapping):
        return dict(zip(map(str, traces), runs, strict=True))

    first = runs[0].settings
    names = dict.fromkeys(name for run in runs for name in run.settings)
    differing = [n for n in names if any(run.settings.get(n) != first.get(n) for run in runs)]
    labels = [
        ", ".join(
            words_for(n, run.settings[n]) for n in differing or ["smoother"] if n in run.settings
        )
        for run in runs
    ]
    if len(set(labels)) < len(labels):
        labels = [f"{label} #{number}" for number, label in enumerate(labels, 1)]
    return dict(zip(labels, runs, strict=True))
