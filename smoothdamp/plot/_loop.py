"""A camera behind a rigid body, frame by frame."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.ticker import MaxNLocator

from .._base import checks
from ..loop._fixed_step.simulate import Simulation
from ._canvas import Drawing, finish, legend_beside, panels
from ._style import series_style
from ._thinning import outline, sparse


def fixed_step(run: Simulation, *, ax: Any = None) -> Drawing:
    """Draw the paths of body and camera, the body's error, its place on screen, and the steps.

    Parameters
    ----------
    run : loop.Simulation
        What `loop.simulate` gives.
    ax : four Axes, optional
        Where to draw, in place of a new figure.

    Returns
    -------
    Drawing
    """
    if not isinstance(run, Simulation):
        raise TypeError(f"run must be what loop.simulate returned, not {checks.show(run)}")
    axes = panels(ax, 4, 1, (9, 7.5), sharex=True, height_ratios=(3, 3, 3, 2))
    paths, error, screen, steps = axes
    body = series_style(0) | {"linewidth": 1.1}
    lines = {
        "truth": (paths, run.truth, {"color": series_style(7)["color"], "lw": 4, "alpha": 0.45}),
        "body": (paths, run.body, body),
        "camera": (paths, run.camera, series_style(1)),
        "error": (error, run.body - run.truth, body),
        "screen": (screen, run.screen, body),
        "steps": (steps, run.steps, body | {"linestyle": "", "marker": ".", "markersize": 4}),
    }
    artists: dict[str, Artist] = {}
    for name, (panel, values, look) in lines.items():
        (artists[name],) = panel.plot(*outline(run.time, values), label=name, **look)
    if (capped := sparse(np.flatnonzero(run.lost), len(run))).size:
        (artists["capped"],) = paths.plot(
            run.time[capped], run.body[capped], "x", color=series_style(3)["color"], label="capped"
        )

    labels = ("position (units)", "body - truth (units)", "body - camera (units)", "physics steps")
    for panel, label in zip(axes, labels, strict=True):
        finish(panel, "shutter time (s)" if panel is steps or ax is not None else "", label)
    margin = 0.4 + 0.05 * run.steps.max()
    steps.set_ylim(-margin, max(run.steps.max(), 1) + margin)
    steps.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    paths.set_title(run._title(), loc="left", parse_math=False)
    legend_beside(paths)
    return Drawing(axes, artists)
