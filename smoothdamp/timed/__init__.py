"""Values that know their time, so that mixing two moments is an error instead of jitter."""

from ._operations import interpolate, smooth_damp, velocity
from ._value import Timed, TimeMismatch

__all__ = ["TimeMismatch", "Timed", "interpolate", "smooth_damp", "velocity"]
