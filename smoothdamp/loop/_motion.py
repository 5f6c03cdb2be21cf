"""The true path of a rigid body."""

import numpy as np

from .._base.structs import Doubles
from .._runs.parameters import Signal, checked_signal, sample_function
from ..inputs import Jump, Samples, Sine

CRUISING_SPEED = 10.0


def checked_motion(motion: object) -> Signal | None:
    return None if motion is None else checked_signal("motion", motion)


def positions(motion: Signal | None, times: Doubles, span: float) -> Doubles:
    """Where the body is at these game times, in a run that lasts `span` of them."""
    if motion is None:
        return _hard_stop(times, span)
    if isinstance(motion, Jump):
        return (times >= motion.at).astype(np.float64)
    if isinstance(motion, Sine):
        return np.sin(2 * np.pi * motion.frequency * times)
    if isinstance(motion, Samples):
        return np.asarray(np.interp(times, motion.time - motion.time[0], motion.values))
    if callable(motion):
        return sample_function("motion", motion, np.float64, times)
    return np.full(len(times), motion, np.float64)


def _hard_stop(times: Doubles, span: float) -> Doubles:
    """Speeds up for a quarter of the run, cruises for half, and stops dead."""
    ramp = span / 4
    speeding_up = np.minimum(times, ramp)
    cruising = np.minimum(times, 3 * ramp) - speeding_up
    path: Doubles = CRUISING_SPEED * (speeding_up**2 / (2 * ramp) + cruising)
    return path
