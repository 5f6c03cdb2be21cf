"""Whether two signals, such as a vehicle and its camera, move together."""

import dataclasses

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._diagnosis import Diagnosis, diagnose
from ._motion import Floats, checked, frames_of, length
from ._survey import UNSTEADY, survey
from ._wording import counted, milliseconds

_LONG = 1.25  # times the usual frame
_SAMPLE = 4096


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Pairing:
    """What `compare` found.

    Attributes
    ----------
    together : bool or None
        Whether both advance by the same time in every long frame; None if no long frame could tell.
    frames : ndarray of int
        The samples that end a long frame in which they did not.
    lag : float
        The seconds by which the follower trails: negative if it leads, NaN if either never moves.
    distance : float
        How far the leader goes in that time, at its mean speed.
    leader, follower : Diagnosis
        Of each signal alone.
    """

    together: bool | None
    frames: NDArray[np.intp]
    lag: float
    distance: float
    leader: Diagnosis
    follower: Diagnosis

    def __repr__(self) -> str:
        if self.together is None:
            crossing = "inconclusive: No long frame, with both moving, shows if they keep together."
        elif self.together:
            crossing = "together: They cross every long frame together."
        else:
            apart = np.abs(self.follower.time_error - self.leader.time_error)[self.frames]
            crossing = (
                f"apart: They part in {counted(len(self.frames), 'long frame')}, at worst by "
                f"{milliseconds(apart.max())} at t = "
                f"{self.leader.time[self.frames[apart.argmax()]]:.3f} s."
            )
        if np.isnan(self.lag):
            return crossing
        return (
            f"{crossing} The follower {'leads' if self.lag < 0 else 'trails'} by "
            f"{milliseconds(abs(self.lag))}, or {abs(self.distance):.3g} units."
        )


def compare(time: ArrayLike, leader: ArrayLike, follower: ArrayLike) -> Pairing:
    """Check that two signals cross long frames together, and measure how far one trails.

    Parameters
    ----------
    time : array_like, shape (n,)
        As for `diagnose`.
    leader, follower : array_like, both of shape (n,) or (n, components)
        A constant offset between them is not counted as lag, unless the leader's velocity never
        changes: the two are then the same thing.

    Returns
    -------
    Pairing
    """
    times, ahead = checked(time, leader, "leader")
    _, behind = checked(time, follower, "follower")
    if ahead.shape != behind.shape:
        raise ValueError(
            f"leader and follower must have as many components, not {len(ahead)} and {len(behind)}"
        )
    first, second = diagnose(times, leader), diagnose(times, follower)
    (one, kept), (other, _) = frames_of(times, ahead), frames_of(times, behind)

    long = one.dt > _LONG * one.usual_dt
    parted = long & (np.abs(first.time_error - second.time_error)[kept[1:]] > UNSTEADY * one.dt)
    shown = [
        survey(motion).revealing | (found.time_error[kept[1:]] != 0)
        for motion, found in ((one, first), (other, second))
    ]
    together = False if parted.any() else True if (long & shown[0] & shown[1]).any() else None

    both_move = one.distance.any() and other.distance.any()
    lag = _lag(one.time, one.values, other.values) if both_move else np.nan
    distance = lag * float(one.distance.sum() / one.dt.sum())
    return Pairing(together, kept[1:][parted], lag, distance, first, second)


def _lag(time: Floats, leader: Floats, follower: Floats) -> float:
    """The delay that lays the leader's path on the follower's, by Gauss-Newton steps from 0."""
    stride = len(time) // _SAMPLE + 1
    moments, follower = time[::stride], follower[:, ::stride]
    reach = min(4 * float(np.median(np.diff(time))), float(np.ptp(time)) / 8)

    def path(at: Floats) -> Floats:
        return np.array([np.interp(at, time, row) for row in leader])

    lag = 0.0
    for _ in range(20):
        inside = (moments - lag - reach >= time[0]) & (moments - lag + reach <= time[-1])
        at = moments[inside] - lag
        if at.size < 2:
            break
        velocity = (path(at + reach) - path(at - reach)) / (2 * reach)
        gap = path(at) - follower[:, inside]
        change = velocity - velocity.mean(axis=1, keepdims=True)
        probe = change if length(change).mean() > 0.15 * length(velocity).mean() else velocity
        if not probe.any():
            break
        lag += float(np.sum(gap * probe) / np.sum(probe * probe))
    return round(lag, 9)
