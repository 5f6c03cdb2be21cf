"""What the kernels return."""

from typing import Any, NamedTuple

import numpy as np


class Step(NamedTuple):
    """The state after a step: arrays, or NumPy scalars if every argument was a scalar."""

    position: Any
    velocity: Any

    def __repr__(self) -> str:
        position, velocity = (
            np.array2string(
                np.asarray(values), threshold=12, edgeitems=2, floatmode="unique", separator=", "
            )
            for values in self
        )
        shape = f", shape={np.shape(self.position)}" if np.size(self.position) > 12 else ""
        return " ".join(f"Step(position={position}, velocity={velocity}{shape})".split())
