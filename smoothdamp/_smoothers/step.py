"""What `smooth_damp`, its kin and `follow` return."""

from typing import Any, NamedTuple

import numpy as np


class Step(NamedTuple):
    """The state after a step: arrays, or NumPy scalars if every argument was a scalar."""

    position: Any
    velocity: Any

    def __repr__(self) -> str:
        position, velocity = map(in_short, self)
        shape = f", shape={np.shape(self.position)}" if np.size(self.position) > 12 else ""
        return f"Step(position={position}, velocity={velocity}{shape})"


def in_short(values: Any) -> str:
    """An array on one line, with its middle left out if it is long."""
    if not isinstance(values, np.ndarray):
        return str(values)
    text = np.array2string(values, threshold=12, edgeitems=2, floatmode="unique", separator=", ")
    return " ".join(text.split())
