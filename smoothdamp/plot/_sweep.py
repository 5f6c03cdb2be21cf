"""Pictures of a sweep: lines, a heat map, and the spread over seeds."""

from __future__ import annotations

import itertools
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import NDArray

from .._base import checks
from .._grid.arguments import is_list
from .._grid.labels import describe, scale_of
from ._canvas import Drawing, finish, legend_beside, panels
from ._style import series_style

if TYPE_CHECKING:
    import xarray as xr

_MOST_LINES = 16
_MOST_MAPS = 12
_MOST_TICKS = 12
_MARKERS = "soD^v"


def sweep(
    result: xr.Dataset | xr.DataArray,
    metric: str | Sequence[str] | None = None,
    *,
    x: str | None = None,
    kind: str | None = None,
    ax: Axes | Sequence[Axes] | None = None,
) -> Drawing:
    """Draw a metric of a sweep.

    One numeric dimension gives a line for each smoother, or each entry of whatever else was swept.
    Two give a heat map for each. Over seeds, a line is the median and a band is the full range.

    Parameters
    ----------
    result
        What `sweep` returned, a selection from it, or one of its variables.
    metric
        A variable's name, or several for a panel each. By default, the first.
    x
        The dimension to put along the x axis. By default, the frame rate if it was swept.
    kind
        ``"lines"`` or ``"map"``, to overrule the choice.
    ax
        Where to draw: as many axes as there are panels.
    """
    metrics = _metrics(result, metric)
    first = metrics[0]
    dims = [str(dim) for dim in first.dims if dim != "seed"]
    numeric = sorted((dim for dim in dims if scale_of(first, dim)), key=lambda dim: dim != "dt")
    if x is not None:
        along = {scale_of(first, dim) or dim: dim for dim in dims} | {dim: dim for dim in dims}
        x = along[checks.choice("x", x, along)]
    else:
        x = next(iter(numeric), "dt" if "dt" in dims else next(iter(dims), None))
    ys = [dim for dim in numeric if dim != x and x in numeric]

    if checks.choice("kind", kind or ("map" if ys else "lines"), ("lines", "map")) == "lines":
        return _draw_lines(metrics, x, [dim for dim in dims if dim != x], ax)
    if x is None or not ys:
        raise ValueError(f"a map needs two numeric dimensions, and this sweep has {len(numeric)}")
    y = max(ys, key=first.sizes.__getitem__)
    return _draw_maps(metrics, x, y, [dim for dim in dims if dim not in (x, y)], ax)


def _metrics(result: Any, metric: Any) -> list[xr.DataArray]:
    import xarray as xr

    if isinstance(result, xr.DataArray):
        result = result.to_dataset(name=result.name or "value")
    if not isinstance(result, xr.Dataset) or not result.data_vars:
        raise TypeError(f"result must be what sweep returned, not {checks.show(result)}")
    known = [str(name) for name in result.data_vars]
    names = known[:1] if metric is None else metric if is_list(metric) else [metric]
    if len(names) == 0 or 0 in result.sizes.values():
        raise ValueError("there is nothing to draw: the metrics or the selection are empty")
    return [result[checks.choice("metric", name, known)].squeeze() for name in names]


def _each(values: xr.DataArray, dims: list[str], most: int) -> Iterator[tuple[str, xr.DataArray]]:
    """A label and a selection for every combination along `dims`."""
    if (count := math.prod(values.sizes[dim] for dim in dims)) > most:
        raise ValueError(
            f"{' and '.join(dims)} make {count:,} cases, and a picture can tell {most} apart: "
            "select some first, with .sel or .isel"
        )
    for indices in itertools.product(*(range(values.sizes[dim]) for dim in dims)):
        part = values.isel(dict(zip(dims, indices, strict=True)))
        yield ", ".join(describe(values, part, dim) for dim in dims), part


def _axis_label(values: xr.DataArray) -> str:
    name = "frame rate" if values.name == "fps" else str(values.name).replace("_", " ")
    name, units = values.attrs.get("long_name", name), values.attrs.get("units")
    return f"{name} ({units})" if units else name


def _over_seeds(values: xr.DataArray, statistic: str) -> xr.DataArray:
    if "seed" not in values.dims:
        return values
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # every seed is NaN
        reduced: xr.DataArray = getattr(values, statistic)("seed")
    return reduced


def _draw_lines(metrics: list[xr.DataArray], x: str | None, others: list[str], ax: Any) -> Drawing:
    cases = [list(_each(values, others, _MOST_LINES)) for values in metrics]
    axes = panels(ax, len(metrics), 1, (8, 1.2 + 2.2 * len(metrics)), sharex=True)
    artists: dict[str, Artist] = {}
    scale = scale_of(metrics[0], x) if x else None
    for panel, values, lines in zip(axes, metrics, cases, strict=True):
        for index, (label, line) in enumerate(lines):
            key = ": ".join(
                filter(None, [str(values.name) * (len(metrics) > 1 or not label), label])
            )
            if scale:
                drawn = _draw_curve(panel, line.sortby(scale), scale, index, len(lines))
            else:
                drawn = _draw_points(panel, line, x, index, len(lines))
            drawn[0].set_label(label or str(values.name))
            artists |= dict(zip((key, f"{key} range"), drawn, strict=False))
        if scale and _is_geometric(values[scale].values):
            panel.set_xscale("log")
        x_label = _axis_label(values[scale]) if scale else x or ""
        finish(panel, x_label if panel is axes[-1] or ax is not None else "", _axis_label(values))

    if seeds := metrics[0].sizes.get("seed"):
        axes[0].set_title(f"median and range over {seeds:,} seeds", fontsize="medium")
    if others:
        legend_beside(axes[0])
    return Drawing(axes, artists)


def _draw_curve(ax: Axes, line: xr.DataArray, scale: str, index: int, count: int) -> list[Artist]:
    style = series_style(index, count)
    along = line[scale].values
    median = _over_seeds(line, "median").values
    look: dict[str, Any] = style | {
        "marker": _MARKERS[index % 5] if len(along) <= 24 else None,
    }
    if _oscillates(median):  # the strokes between the points would hide the points, and all else
        faint = to_rgba(style["color"], 0.25)
        look = {"color": faint, "lw": 0.7, "marker": _MARKERS[index % 5], "mfc": style["color"]}
    drawn: list[Artist] = [*ax.plot(along, median, ms=4, mew=0, **look)]
    if "seed" in line.dims:
        low, high = (_over_seeds(line, end).values for end in ("min", "max"))
        drawn.append(ax.fill_between(along, low, high, color=style["color"], alpha=0.2, lw=0))
    return drawn


def _is_geometric(numbers: NDArray[Any]) -> bool:
    """Whether entries go up by a constant factor, and so far that a linear axis would hide most."""
    if len(numbers) < 4 or not 0 < 30.0 * numbers.min() <= numbers.max():
        return False
    steps = np.diff(np.log(np.sort(numbers), dtype=float))
    return bool(np.ptp(steps) < 0.01 * steps.mean())


def _edges(centres: NDArray[Any]) -> NDArray[Any]:
    """Of a map's cells: half way between the centres, on the scale that the axis has."""
    geometric = _is_geometric(centres)
    places = np.log(centres, dtype=float) if geometric else centres.astype(float)
    beyond = np.pad(places, 1, mode="reflect", reflect_type="odd")
    edges = (beyond[:-1] + beyond[1:]) / 2
    return np.asarray(np.exp(edges) if geometric else edges)


def _oscillates(values: NDArray[Any]) -> bool:
    """Whether a metric leaps up and down from one entry to the next, as a guard makes it."""
    finite = values[np.isfinite(values)]
    return len(finite) > 24 and np.abs(np.diff(finite)).sum() > 10 * np.abs(finite).max()


def _draw_points(
    ax: Axes, line: xr.DataArray, x: str | None, index: int, count: int
) -> list[Artist]:
    """For entries that have no order, such as smoothers."""
    size = line.sizes[x] if x else 1
    places = np.arange(size) + (index - (count - 1) / 2) * 0.5 / count
    colour, marker = series_style(index)["color"], _MARKERS[index % 5]
    median, low, high = (_over_seeds(line, s).values.ravel() for s in ("median", "min", "max"))
    drawn: list[Artist] = [*ax.plot(places, median, marker, color=colour)]
    if "seed" in line.dims:
        drawn.append(ax.vlines(places, low, high, color=colour, alpha=0.5, lw=4))
    ticks = range(size - 1, -1, -math.ceil(size / _MOST_TICKS))[::-1]
    names = [describe(line, line.isel({x: tick}), x) for tick in ticks] if x else [""]
    labels = [textwrap.fill(name.removeprefix(f"{x} "), 24) for name in names]
    tilted = len(labels) * max(min(len(label), 24) for label in labels) > 56
    ax.set_xticks(ticks, labels, rotation=30 * tilted, ha="right" if tilted else "center")
    ax.set_xlim(-0.5, size - 0.5)
    return drawn


def _draw_maps(metrics: list[xr.DataArray], x: str, y: str, others: list[str], ax: Any) -> Drawing:
    across, up = str(scale_of(metrics[0], x)), str(scale_of(metrics[0], y))
    medians = [_over_seeds(values, "median").sortby([across, up]) for values in metrics]
    cases = [list(_each(values, others, _MOST_MAPS)) for values in medians]
    count = len(cases[0])
    size = (3.6 + 2.8 * count, 0.9 + 2.8 * len(metrics))
    axes = panels(ax, len(metrics), count, size, sharex=True, sharey=True)

    artists: dict[str, Artist] = {}
    for row, (values, median, maps) in enumerate(zip(metrics, medians, cases, strict=True)):
        finite = median.values[np.isfinite(median.values)]
        low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
        in_row = axes[row * count : (row + 1) * count]
        for panel, (label, part) in zip(in_row, maps, strict=True):
            mesh = panel.pcolormesh(
                _edges(part[across].values),
                _edges(part[up].values),
                part.transpose(y, x).values,
                vmin=low,
                vmax=high if high > low else low + 1,
                rasterized=True,
            )
            panel.set(xlabel=_axis_label(values[across]), ylabel=_axis_label(values[up]))
            for name, set_scale in ((across, panel.set_xscale), (up, panel.set_yscale)):
                if _is_geometric(part[name].values):
                    set_scale("log")
            panel.set_title(label, fontsize="medium")
            if ax is None:
                panel.label_outer()
            artists[": ".join(filter(None, [str(values.name), label]))] = mesh
        over_seeds = ",\nmedian over seeds" if "seed" in values.dims else ""
        in_row[0].figure.colorbar(mesh, ax=in_row, label=_axis_label(values) + over_seeds)
    return Drawing(axes, artists)
