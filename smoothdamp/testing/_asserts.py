"""The seven checks. They share their parameters, so that one dict can narrow them all."""

import math

from .._smoothers.smoother import AnySmoother
from ._run_properties import (
    Converges,
    FrameRateIndependent,
    NoOvershoot,
    RespectsMaxSpeed,
    TracksWithoutJitter,
)
from ._scope import Span, read_scope
from ._step_properties import SurvivesPause, Symmetric


class NotApplicable(ValueError):
    """These arguments leave the check nothing to test."""


def assert_symmetric(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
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
    scope = read_scope(**locals())
    __tracebackhide__ = True
    Symmetric(scope).check()


def assert_no_overshoot(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
    """Check that no step ends outside the span from the position to the target.

    The runs start from rest, toward a still target or under key presses. `tolerance` is the
    distance by which a step may end outside; by default, only rounding. Under keys, an overshoot
    must recur at a 0.1% lower speed, so that one lucky last bit does not decide the verdict.

    The other parameters are those of `assert_symmetric`.
    """
    scope = read_scope(**locals())
    __tracebackhide__ = True
    NoOvershoot(scope).check()


def assert_converges(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
    """Check that it reaches a still target, with and without a limit, and stays there.

    It has 20 smooth times, and twice the time that the limit demands. `tolerance` is the distance
    that may remain; by default, 0.01% of the way, and what rounding can stall at.

    The other parameters are those of `assert_symmetric`.
    """
    scope = read_scope(**locals())
    __tracebackhide__ = True
    Converges(scope).check()


def assert_survives_pause(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
    """Check that dt = 0 leaves a finite state, from which the motion goes on.

    The pause must not move it, nor change where the next frame ends, though it may stop on the
    target. `tolerance` is a distance for both; by default, only rounding.

    The other parameters are those of `assert_symmetric`.
    """
    scope = read_scope(**locals())
    __tracebackhide__ = True
    SurvivesPause(scope).check()


def assert_respects_max_speed(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
    """Check that, from rest, no frame moves farther than ``max_speed * dt``.

    The runs head for a still target, or follow key presses. `tolerance` is a share of the limit;
    by default, only rounding. With no limit to check, as for ``"book"``, it raises ValueError.

    The other parameters are those of `assert_symmetric`.
    """
    scope = read_scope(**locals())
    __tracebackhide__ = True
    if not scope.limited:
        reason = "max_speed is inf" if max_speed is not None else f"{smoother!r} has none"
        raise NotApplicable(f"there is no speed limit to check: {reason}")
    RespectsMaxSpeed(scope._replace(max_speed=scope.ranges.max_speed)).check()


def assert_frame_rate_independent(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.1, 2),
    max_speed: Span | None = math.inf,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
    """Check that the response to a still target is the same at every frame rate.

    Two rates are compared whenever their frames end together. `tolerance` is a share of the
    distance; by default, 0.01 and rounding. Unless told otherwise, it sets no limit, and no smooth
    time under 0.1 s: beyond those, SmoothDamp itself depends on the rate.

    The other parameters are those of `assert_symmetric`.
    """
    scope = read_scope(**locals())
    __tracebackhide__ = True
    if scope.ranges.fps[1] < 1.01 * scope.ranges.fps[0]:
        raise NotApplicable(f"fps must be (low, high), at least 1% apart, to compare, not {fps}")
    FrameRateIndependent(scope).check()


def assert_tracks_without_jitter(
    smoother: AnySmoother,
    *,
    smooth_time: Span = (0.02, 2),
    max_speed: Span | None = None,
    speed: Span | None = None,
    fps: Span = (20, 240),
    scale: float | None = None,
    period: float | None = None,
    precision: str = "float32",
    tolerance: float | None = None,
    seed: int = 0,
) -> None:
    """Check that the gap behind a steadily moving target stays constant under unsteady frames.

    Frames are up to 25% shorter or longer than the rate's, and the gap has 20 smooth times to
    settle. `tolerance` is the distance by which it may then vary; by default, 0.1% of the target's
    travel in a frame, and rounding.

    The other parameters are those of `assert_symmetric`.
    """
    scope = read_scope(**locals())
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
