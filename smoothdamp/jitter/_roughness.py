"""How far a motion is from a smooth curve, on the log's time axis or on another.

Roughness is scaled to be compared with noise. It is not a distance that the player sees.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ._motion import Flags, Floats, Motion, length

# The frames in a window. The wide one follows a tight curve, but can also bend round a fault in a
# very long frame; the narrow one cannot.
WIDE, NARROW = 5, 3


def roughness(advance: Floats, moves: Floats, window: int) -> Floats:
    """Each window's distance from the nearest polynomial, if the moves took `advance` each."""
    axis = np.append(0, np.cumsum(advance / advance.mean()))
    values = np.cumsum(np.pad(moves, ((0, 0), (1, 0))), axis=1)
    count = len(axis) - window
    # The weights of a divided difference, scaled so that noise passes through at its own size.
    products = np.ones((window + 1, count))
    for apart in range(1, window + 1):
        gaps = np.maximum(axis[apart:] - axis[:-apart], 1e-9)
        for first in range(window + 1 - apart):
            products[first] *= -gaps[first : first + count]
            products[first + apart] *= gaps[first : first + count]
    weights = 1 / products
    total = sum(weight * values[:, i : i + count] for i, weight in enumerate(weights))
    return length(np.asarray(total)) / length(weights)


class Scale:
    """Weighs another time axis against the log's own."""

    def __init__(self, motion: Motion, window: int) -> None:
        self.motion, self.window = motion, window
        self.logged = roughness(motion.dt, motion.moves, window)
        # Twice the deviation of the rounding, and a fraction of the motion that no eye would catch.
        rounding = 2 * self.windows(motion.blur).max(axis=1) / np.sqrt(12)
        unseen = 1e-3 * np.median(self.windows(motion.distance), axis=1)
        # A window with a long frame shows only a small part of an error in that frame.
        dt = self.windows(motion.dt)
        unseen *= np.minimum(2 * np.median(dt, axis=1) / dt.max(axis=1), 1) ** (window - 1)
        self.floor = rounding + unseen + 1e-12 * motion.distance.max() + 1e-100

    def windows(self, frames: Floats | Flags) -> Floats:
        return np.asarray(sliding_window_view(frames, self.window), dtype=np.float64)

    def gains(self, rough: Floats) -> Floats:
        """The log of how many times smoother each window has become.

        In logs, a bounce or a teleport costs every axis about the same, however large it is.
        """
        floor = self.floor**2
        return np.asarray(np.log((self.logged**2 + floor) / (rough**2 + floor)) / 2)

    def visible(self, rough: Floats) -> Flags:
        return np.asarray(rough > 1.5 * self.floor)
