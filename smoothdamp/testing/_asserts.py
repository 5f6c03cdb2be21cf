"""The seven checks. They share their parameters, so that one dict can narrow them all."""

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any, ParamSpec

from .._smoothers.resolve import resolve
from ._run_properties import (
    Converges,
    FrameRateIndependent,
    NoOvershoot,
    RespectsMaxSpeed,
    TracksWithoutJitter,
)
from ._scope import Scope, read_scope
from ._step_properties import SurvivesPause, Symmetric

P = ParamSpec("P")


class NotApplicable(ValueError):
    """These arguments leave the check nothing to test."""


def _with_parameters_of(
    read: Callable[P, Scope], **defaults: Any
) -> Callable[[Callable[[Scope], None]], Callable[P, None]]:
    """Turns a function of a scope into one with the parameters of `read`, and these defaults."""
    signature = inspect.signature(functools.partial(read, **defaults))

    def decorate(check: Callable[[Scope], None]) -> Callable[P, None]:
        @functools.wraps(check)
        def public(*args: Any, **kwargs: Any) -> None:
            __tracebackhide__ = True
            signature.bind(*args, **kwargs)  # so that a wrong call is not blamed on `read`
            check(read(*args, **defaults | kwargs))

        public.__signature__ = signature.replace(return_annotation=None)  # type: ignore[attr-defined]
        return public

    return decorate


@_with_parameters_of(read_scope)
def assert_symmetric(scope: Scope) -> None:
    """Check that mirrored input gives mirrored output, in single steps.

    Parameters
    ----------
    smoother
        A name or a function, as in `simulate`.
    smooth_time, fps
        A number, or ``(low, high)``.
    max_speed
        Likewise, or ``inf`` for no limit. If left out: no limit, and `scale` / 20 to `scale` * 10.
    speed
        Likewise: `simulate`'s `speed`, in the checks that move the target. If left out, `scale`
        / 20 to `scale` * 2.
    scale
        The size of positions and distances. If left out: the period, or else 10.
    period
        A full turn, such as 360, to check the smoother on angles.
    precision
        As in `simulate`.
    tolerance
        Replaces the allowance for rounding. Here it is a distance, by which the positions may
        differ, and the velocities over one smooth time.
    seed
        Chooses the cases that are tried.

    Raises
    ------
    AssertionError
        With a simple case that fails, as a call to paste. A result that is not finite fails
        every check, and so does an exception from the smoother.
    """
    __tracebackhide__ = True
    Symmetric(scope).check()


@_with_parameters_of(read_scope)
def assert_no_overshoot(scope: Scope) -> None:
    """Check that no step ends outside the span from the position to the target.

    The runs start from rest, toward a still target or under key presses. `tolerance` is the
    distance by which a step may end outside; by default, only rounding. Under keys, an overshoot
    must recur at a 0.1% lower speed, so that one lucky last bit does not decide the verdict.

    The other parameters are those of `assert_symmetric`.
    """
    __tracebackhide__ = True
    NoOvershoot(scope).check()


@_with_parameters_of(read_scope)
def assert_converges(scope: Scope) -> None:
    """Check that it reaches a still target, with and without a limit, and stays there.

    It has 20 smooth times, and twice the time that the limit demands. `tolerance` is the distance
    that may remain; by default, 0.01% of the way, and what rounding can stall at.

    The other parameters are those of `assert_symmetric`.
    """
    __tracebackhide__ = True
    Converges(scope).check()


@_with_parameters_of(read_scope)
def assert_survives_pause(scope: Scope) -> None:
    """Check that dt = 0 leaves a finite state, from which the motion goes on.

    The pause must not move it, nor change where the next frame ends, though it may stop on the
    target. `tolerance` is a distance for both; by default, only rounding.

    The other parameters are those of `assert_symmetric`.
    """
    __tracebackhide__ = True
    SurvivesPause(scope).check()


@_with_parameters_of(read_scope)
def assert_respects_max_speed(scope: Scope) -> None:
    """Check that, from rest, no frame moves farther than ``max_speed * dt``.

    The runs head for a still target, or follow key presses. `tolerance` is a fraction of the limit;
    by default, only rounding. With no limit to check, as for ``"book"``, it raises ValueError.

    The other parameters are those of `assert_symmetric`.
    """
    __tracebackhide__ = True
    if not scope.limited:
        smoother = resolve(scope.smoother)
        reason = "max_speed is inf" if smoother.limited else f"{smoother.name!r} has none"
        raise NotApplicable(f"there is no speed limit to check: {reason}")
    RespectsMaxSpeed(scope._replace(max_speed=scope.ranges.max_speed)).check()


@_with_parameters_of(read_scope, smooth_time=(0.1, 2), max_speed=math.inf)
def assert_frame_rate_independent(scope: Scope) -> None:
    """Check that the response to a still target is the same at every frame rate.

    Two rates are compared whenever their frames end together. `tolerance` is a fraction of the
    distance; by default, 0.01 and rounding. Unless told otherwise, it sets no limit, and no smooth
    time under 0.1 s: beyond those, SmoothDamp itself depends on the rate.

    The other parameters are those of `assert_symmetric`.
    """
    __tracebackhide__ = True
    low, high = scope.ranges.fps
    if high < 1.01 * low:
        given = f"{low:g}" if low == high else f"({low:g}, {high:g})"
        raise NotApplicable(f"fps must be (low, high), at least 1% apart, to compare, not {given}")
    FrameRateIndependent(scope).check()


@_with_parameters_of(read_scope)
def assert_tracks_without_jitter(scope: Scope) -> None:
    """Check that the gap behind a steadily moving target stays constant under unsteady frames.

    Frames are up to 25% shorter or longer than the rate's, and the gap has 20 smooth times to
    settle. `tolerance` is the distance by which it may then vary; by default, 0.1% of the target's
    travel in a frame, and rounding.

    The other parameters are those of `assert_symmetric`.
    """
    __tracebackhide__ = True
    TracksWithoutJitter(scope).check()


CHECKS = {
    "symmetric": assert_symmetric,
    "no_overshoot": assert_no_overshoot,
    "converges": assert_converges,
    "survives_pause": assert_survives_pause,
    "respects_max_speed": assert_respects_max_speed,
    "frame_rate_independent": assert_frame_rate_independent,
    "tracks_without_jitter": assert_tracks_without_jitter,
}
