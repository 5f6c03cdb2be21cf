"""Whole sequences of steps toward targets given as arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._base import checks
from .._base.precisions import find_precision
from .._base.space import ANGLE, LINE
from .._base.structs import FOLLOWER
from .resolve import resolve
from .smoother import AnySmoother
from .step import Step

_RUNS_AT_ONCE = 1 << 14  # bounds the table of followers


def follow(
    target: ArrayLike,
    smooth_time: ArrayLike,
    max_speed: ArrayLike = math.inf,
    *,
    dt: ArrayLike,
    smoother: AnySmoother = "unity",
    precision: str = "float32",
    position: ArrayLike | None = None,
    velocity: ArrayLike = 0.0,
    period: ArrayLike | None = None,
) -> Step:
    """Follow a sequence of targets, one step a frame.

    Like `smooth_damp`, it refuses no value and computes what the engine would.

    Parameters
    ----------
    target, dt
        The last axis holds the frames; any axes before it hold separate runs.
    smooth_time, max_speed, position, velocity, period
        One for each run: they broadcast against the axes before the frames. The run starts on its
        first target unless `position` is given. A `period` makes it an angle.
    smoother, precision
        As in `simulate`. The first previous target is the first target.

    Returns
    -------
    Step
        ``position[..., i]`` and ``velocity[..., i]`` after the step toward ``target[..., i]``.
    """
    smoother = resolve(smoother)
    smoother.check_limit(max_speed)
    optional = {"position": position, "period": period}
    per_run = {"smooth_time": smooth_time, "max_speed": max_speed, "velocity": velocity}
    per_run |= {name: value for name, value in optional.items() if value is not None}
    return play_paths(smoother, precision, {"target": target, "dt": dt}, per_run)


@np.errstate(all="ignore")
def play_paths(
    smoother: AnySmoother, precision: str, frames: dict[str, Any], runs: dict[str, Any]
) -> Step:
    """`frames` has the target and dt. `runs` has fields of FOLLOWER, which start on the target."""
    arithmetic = find_precision(precision)
    per_frame, per_run = _arrays(arithmetic.dtype, **frames), _arrays(arithmetic.dtype, **runs)
    shape = _result_shape(per_frame, per_run)
    result = Step(np.empty(shape, arithmetic.dtype), np.empty(shape, arithmetic.dtype))
    if result.position.size == 0:
        return result

    paths = [
        np.broadcast_to(array, shape).reshape(-1, shape[-1]) for array in per_frame.values()
    ] + [array.reshape(-1, shape[-1]) for array in result]
    columns = {
        name: np.broadcast_to(array, shape[:-1]).reshape(-1) for name, array in per_run.items()
    }
    columns = dict.fromkeys(("position", "target"), paths[0][:, 0]) | columns

    space, many_runs = ANGLE if "period" in runs else LINE, len(paths[0]) > 1
    with resolve(smoother).scenario(space, arithmetic, many_runs=many_runs) as scenario:
        for first in range(0, len(paths[0]), _RUNS_AT_ONCE):
            these = slice(first, first + _RUNS_AT_ONCE)
            followers = np.zeros(len(paths[0][these]), FOLLOWER)
            for name, column in columns.items():
                followers[name] = column[these]
            _core.follow(scenario, followers, *(path[these] for path in paths))
    return result


def _arrays(dtype: type[np.floating[Any]], **arguments: ArrayLike) -> dict[str, NDArray[Any]]:
    return {
        name: np.require(checks.real_array(name, value), dtype, "A")
        for name, value in arguments.items()
    }


def _result_shape(
    per_frame: dict[str, NDArray[Any]], per_run: dict[str, NDArray[Any]]
) -> tuple[int, ...]:
    if not any(array.ndim for array in per_frame.values()):
        raise ValueError("target or dt must have a last axis of frames; both are scalars")
    try:
        shape = np.broadcast_shapes(
            *(array.shape for array in per_frame.values()),
            *((*array.shape, 1) for array in per_run.values()),
        )
    except ValueError:
        arrays = (per_frame | per_run).items()
        listed = ", ".join(f"{name} {array.shape}" for name, array in arrays if array.ndim)
        raise ValueError(
            f"these shapes do not broadcast together: {listed} "
            "(only target and dt have a last axis of frames)"
        ) from None
    return shape
