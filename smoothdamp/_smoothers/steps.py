"""Single steps of scalars, angles and vectors."""

import functools
import math
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base import checks
from .._base.precisions import find_precision
from .._base.space import Space
from .built_in import find_smoother
from .follow import play_paths
from .python import ARGUMENTS
from .resolve import resolve
from .smoother import AnySmoother, Smoother
from .step import Step

Out = tuple[NDArray[Any], NDArray[Any]]


class _Form(IntEnum):
    SCALAR = 0
    ANGLE = 1
    VECTOR = 2


_ARGUMENTS = (*ARGUMENTS, "period")
_VECTOR_ARGUMENTS = ("current", "target", "velocity", "previous_target")


def smooth_damp(
    current: ArrayLike,
    target: ArrayLike,
    velocity: ArrayLike,
    smooth_time: ArrayLike,
    max_speed: ArrayLike = math.inf,
    *,
    dt: ArrayLike,
    smoother: AnySmoother = "unity",
    previous_target: ArrayLike | None = None,
    precision: str = "float32",
    out: Out | None = None,
) -> Step:
    """Take one step of Mathf.SmoothDamp, or of another smoother.

    Every numeric argument broadcasts. No value is refused: the result is what the engine would
    compute, NaN included.

    Parameters
    ----------
    current, target, velocity
        The position, where it is heading, and the velocity that the last step returned.
    smooth_time
        How many seconds the follower trails a steadily moving target.
    max_speed
        The speed limit, in units a second.
    dt
        The frame time, in seconds.
    smoother
        One of `smoothers()`, or your own function, as in `simulate`.
    previous_target
        The last frame's target. Smoothers that use it require it.
    precision
        ``"float32"`` (IL2CPP, .NET, C++), ``"mono"`` (the Unity editor) or ``"float64"``.
    out
        Arrays for the new position and velocity. They may be the arguments.

    Returns
    -------
    Step
        ``(position, velocity)``, in float32 unless the precision is ``"float64"``.
    """
    arguments = [current, target, velocity, smooth_time, max_speed, dt, previous_target]
    return _step(_Form.SCALAR, smoother, precision, arguments, out)


def smooth_damp_angle(
    current: ArrayLike,
    target: ArrayLike,
    velocity: ArrayLike,
    smooth_time: ArrayLike,
    max_speed: ArrayLike = math.inf,
    *,
    dt: ArrayLike,
    smoother: AnySmoother = "unity",
    previous_target: ArrayLike | None = None,
    precision: str = "float32",
    out: Out | None = None,
    period: ArrayLike = 360.0,
) -> Step:
    """Take one step of Mathf.SmoothDampAngle: `smooth_damp`, the short way round.

    `period` is a full turn: 360 for degrees, ``math.tau`` for radians. As in Unity, the result is
    not wrapped.
    """
    arguments = [current, target, velocity, smooth_time, max_speed, dt, previous_target, period]
    return _step(_Form.ANGLE, smoother, precision, arguments, out)


def smooth_damp_vector(
    current: ArrayLike,
    target: ArrayLike,
    velocity: ArrayLike,
    smooth_time: ArrayLike,
    max_speed: ArrayLike = math.inf,
    *,
    dt: ArrayLike,
    smoother: str = "unity",
    previous_target: ArrayLike | None = None,
    precision: str = "float32",
    out: Out | None = None,
) -> Step:
    """Take one step of Vector3.SmoothDamp: `smooth_damp`, with the limit on a vector's length.

    The last axis of `current`, `target`, `velocity` and `previous_target` holds any number of
    components. `smooth_time`, `max_speed` and `dt` broadcast against the axes before it.
    """
    arguments = [current, target, velocity, smooth_time, max_speed, dt, previous_target]
    return _step(_Form.VECTOR, smoother, precision, arguments, out)


@functools.cache
def _kernel(form: _Form, name: str, precision: str) -> tuple[np.ufunc, Smoother, np.dtype[Any]]:
    smoother, arithmetic = find_smoother(name), find_precision(precision)
    space = Space(("line", "angle", "vector")[form])
    smoother.check_space(space)
    return smoother.ufunc(space, arithmetic), smoother, np.dtype(arithmetic.dtype)


@np.errstate(all="ignore")  # a double beyond float32's range becomes inf, as it does in a cast
def _step(form: _Form, name: Any, precision: str, arguments: list[Any], out: Out | None) -> Step:
    if not (isinstance(name, str) and isinstance(precision, str)):
        name = resolve(name).source
        if callable(name) and form is not _Form.VECTOR:
            return _step_custom(form, name, precision, arguments, out)
        name, precision = find_smoother(name).name, find_precision(precision).name
    ufunc, smoother, dtype = _kernel(form, name, precision)
    if arguments[6] is None:
        arguments[6] = _no_previous_target(name, smoother.uses_previous)
    if arguments[4] is not math.inf:
        smoother.check_limit(arguments[4])
    if out is not None:
        _check_out(out, dtype)
    try:
        spread = _spread_components(arguments) if form is _Form.VECTOR else arguments
        return Step._make(ufunc(*spread, out=out or (None, None), dtype=dtype))
    except (TypeError, ValueError, OverflowError) as error:
        raise _explain(error, form, arguments, out) from None


def _no_previous_target(smoother: AnySmoother, needed: bool) -> float:
    if needed:
        name = getattr(smoother, "__name__", smoother)
        raise TypeError(f"smoother {name!r} needs previous_target, the last frame's target")
    return 0.0


def _step_custom(
    form: _Form, smoother: AnySmoother, precision: str, arguments: list[Any], out: Out | None
) -> Step:
    """The user's function has no ufunc: each element is a run of one frame."""
    if arguments[6] is None:
        arguments[6] = _no_previous_target(smoother, resolve(smoother).uses_previous)
    if out is not None:
        _check_out(out, np.dtype(find_precision(precision).dtype))
    try:
        named = {n: checks.real_array(n, a) for n, a in zip(_ARGUMENTS, arguments, strict=False)}
        np.broadcast_shapes(*(array.shape for array in (*named.values(), *(out or ()))))
    except ValueError as error:
        raise _explain(error, form, arguments, out) from None
    per_frame = {name: named.pop(name)[..., np.newaxis] for name in ("target", "dt")}
    named |= {"position": named.pop("current"), "target": named.pop("previous_target")}
    step = Step(*(path[..., 0][()] for path in play_paths(smoother, precision, per_frame, named)))
    if out is None:
        return step
    try:
        out[0][...], out[1][...] = step
    except ValueError as error:
        raise _explain(error, form, arguments, out) from None
    return Step(*out)


def _check_out(out: Any, dtype: np.dtype[Any]) -> None:
    if not (isinstance(out, tuple) and len(out) == 2):
        raise TypeError(f"out must be a tuple (position, velocity), not {checks.show(out)}")
    for array in out:
        if not isinstance(array, np.ndarray):
            raise TypeError(f"out must hold two NumPy arrays, not {checks.show(array)}")
        if array.dtype.kind != "f" or array.itemsize < dtype.itemsize:
            raise TypeError(f"out must hold arrays of {dtype}, not {array.dtype}")
        if not array.flags.writeable:
            raise ValueError("out must hold arrays that can be written to, not read-only ones")
    if out[0].size and out[0] is out[1]:
        raise ValueError("out must hold two different arrays, not the same one twice")


def _spread_components(arguments: list[Any]) -> list[Any]:
    """Broadcasts along the components, which NumPy leaves undone: velocity=0 is a vector."""
    named = dict(zip(_ARGUMENTS, map(np.asarray, arguments), strict=False))
    shapes = {name: named[name].shape for name in _VECTOR_ARGUMENTS}
    components = np.broadcast_shapes(*(shape[-1:] for shape in shapes.values()))
    if not components:
        raise ValueError("a vector needs an axis of components")
    for name, shape in shapes.items():
        if shape[-1:] != components:
            named[name] = np.broadcast_to(named[name], shape[:-1] + components)
    return list(named.values())


def _explain(error: Exception, form: _Form, arguments: list[Any], out: Out | None) -> Exception:
    """NumPy's complaint in terms of our arguments. Good calls never pay for these checks."""
    try:
        shapes = {
            name: checks.real_array(name, value).shape
            for name, value in zip(_ARGUMENTS, arguments, strict=False)
        }
    except (TypeError, ValueError) as named:
        return named
    if not isinstance(error, ValueError):
        return error
    if form is _Form.VECTOR and not any(shapes[name] for name in _VECTOR_ARGUMENTS):
        return ValueError("current or target must have a last axis of components, not be a scalar")
    if out is not None:
        shapes |= {"out[0]": out[0].shape, "out[1]": out[1].shape}
    listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
    hint = " (the last axis of a vector holds its components)" if form is _Form.VECTOR else ""
    return ValueError(f"these shapes do not broadcast together: {listed}{hint}")
