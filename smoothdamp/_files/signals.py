"""What a log's columns mean: which make a vector together, and which are not motions."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from .._base.structs import Doubles

if TYPE_CHECKING:
    import xarray as xr

# pos_x, pos.x, Position X and PositionX, with any unit after it; but not max or INDEX.
_COMPONENT = re.compile(
    r"(?P<vector>.*?[^\W_])(?:[ _.]+|(?<=[a-z\d])(?=[XYZW]))(?P<axis>[xyzwXYZW])(?: ?[(\[].*[)\]])?"
)
_BOOKKEEPING = re.compile(r"frame(count|number|index|time)?|dt|(unscaled)?delta(time|seconds)?|fps")


def signals_of(log: "xr.Dataset") -> dict[str, Doubles]:
    """The log's variables, with a vector's components as one array of (frames, components)."""
    columns = {str(name): variable.to_numpy() for name, variable in log.data_vars.items()}
    components: dict[str, dict[str, str]] = defaultdict(dict)
    for name in columns:
        if (part := _COMPONENT.fullmatch(name)) and part["vector"] not in columns:
            components[part["vector"]].setdefault(part["axis"].lower(), name)
    vector_of = {
        name: vector
        for vector, axes in components.items()
        if len(axes) > 1
        for name in axes.values()
    }
    signals = {}
    for name, values in columns.items():
        if (vector := vector_of.get(name)) is None:
            signals[name] = values
        elif vector not in signals:
            axes = components[vector]
            signals[vector] = np.column_stack([columns[axes[a]] for a in "xyzw" if a in axes])
    return signals


def is_bookkeeping(name: str) -> bool:
    """Whether it is a frame counter or a frame time, which would always seem to jitter."""
    return _BOOKKEEPING.fullmatch(re.sub("[ _]", "", name.lower())) is not None
