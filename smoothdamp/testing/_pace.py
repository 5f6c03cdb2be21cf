"""Measures how long a smoother takes, since a smooth time means something else to each."""

import math

import numpy as np

from ._motion import raise_unless_fault
from ._runs import STILL, Run
from ._scope import Scope

_GUESS = 0.8  # seconds, in place of a smooth time
_SETTLED = 0.01  # of the way
_DURATIONS = (10, 20, 40, 80, 160, 320, 640)  # in smooth times


def with_measured_pace(scope: Scope) -> Scope:
    """A smoother with no smooth time gets its lag as one. None is taken to be faster than that."""
    has_own = scope.smoother.has_smooth_time
    smooth_time = scope.ranges.smooth_time[1] if has_own else _GUESS
    lag, decay = _measure(scope, smooth_time) or (smooth_time, smooth_time)
    if not has_own:
        smooth_time = float(f"{lag:.2g}")
        scope = scope._replace(ranges=scope.ranges._replace(smooth_time=(smooth_time, smooth_time)))
    return scope._replace(lag=max(1, lag / smooth_time), slowness=max(1, decay / smooth_time))


@np.errstate(all="ignore")
def _measure(scope: Scope, smooth_time: float) -> tuple[float, float] | None:
    """The lag and the time constant, in seconds; None if it never comes to rest.

    Both are judged by where it ends up. Whether that is the target is for a check to say.
    """
    geometry, limit = scope.geometry, max(scope.limits)
    fps = scope.ranges.fps[0]  # where a smoother that ignores dt is slowest
    distance = min(scope.ranges.scale, scope.farthest, limit * smooth_time)
    heading = np.ones(geometry.space.velocity_shape)
    run = Run(STILL, smooth_time, limit, fps, geometry.origin, heading, distance)
    for duration in _DURATIONS:
        try:
            path = run.lasting(duration * (smooth_time + 1 / fps)).play(scope).end_position[0]
        except Exception as error:
            raise_unless_fault(error)
            return None  # the check will meet it again
        if not geometry.is_position(path).all():
            return None
        left = geometry.distance(path, path[-1])
        way = geometry.distance(geometry.origin, path[-1])
        unsettled = np.flatnonzero(left > _SETTLED * way).max(initial=-1) + 1
        if unsettled <= len(path) / 2:
            rising = int(np.argmax(left <= way / math.e))
            return max(rising, 0.5) / fps, float(unsettled) / fps / -math.log(_SETTLED)
    return None
