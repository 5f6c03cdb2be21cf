"""From a signal to a verdict."""

import dataclasses
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _causes, _fixed_step, _wording
from ._motion import Flags, Floats, Motion, checked, frames_of
from ._survey import TOLERANCE, Survey, incidents, survey
from ._wording import counted, milliseconds

if TYPE_CHECKING:
    from ..plot import Drawing

# Causes are weighed on a few stretches of this many frames, however long the log is.
_STRETCH = 1000
# A break or two may be the game's doing, such as a hit or a snap. More make a pattern.
_LEAST_INCIDENTS = 3
# Rounding is fine if it blurs less than this fraction of an ordinary frame's move, at full speed.
_FINE = 0.001


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What `diagnose` found. Print it for the finding and what to change.

    Attributes
    ----------
    cause : str
        "smooth", "constant_dt", "clamped_dt", "late_dt", "fixed_step", "unexplained" or
        "inconclusive".
    frames : ndarray of int
        The samples that end a frame in which the motion was out of step.
    time_error : ndarray
        For each sample, how many seconds more the motion advanced than its frame lasted. It is
        negative where the motion fell behind, and 0 outside `frames`.
    value_error : ndarray
        The same, as a distance along the path in the units of the values.
    fixed_dt : float or None
        The estimated step, if the cause is "fixed_step".
    finding, advice : str
        What was seen, and what to change.
    time, values : ndarray
        The signal.
    """

    cause: str
    frames: NDArray[np.intp]
    time_error: Floats
    value_error: Floats
    fixed_dt: float | None
    finding: str
    advice: str
    time: Floats
    values: Floats

    def __repr__(self) -> str:
        return f"{self.cause}: {self.finding} {self.advice}".rstrip()

    def plot(self, **options: Any) -> "Drawing":
        """Draw the signal, its time error and its frame times. `plot.jitter` has the options."""
        from .. import plot

        return plot.jitter(self, **options)


class _Verdict(NamedTuple):
    cause: str
    finding: str
    advice: str = ""
    time_error: Floats | float = 0.0
    value_error: Floats | float = 0.0
    fixed_dt: float | None = None


def diagnose(time: ArrayLike, values: ArrayLike) -> Diagnosis:
    """Find where a motion is out of step with its timestamps, and why.

    Parameters
    ----------
    time : array_like, shape (n,)
        The end of each frame in seconds, on a clock that is neither clamped nor scaled. Of
        samples that share a time, the last counts.
    values : array_like, shape (n,) or (n, components)
        What was drawn in each frame. Pass the numbers as logged, so that their rounding shows.

    Returns
    -------
    Diagnosis

    Raises
    ------
    ValueError
        For fewer than 8 samples, a NaN, or time that runs backward.
    """
    times, rows = checked(time, values)
    motion, kept = frames_of(times, rows)
    seen = survey(motion)
    verdict = _named(motion, seen) or _unexplained(motion, seen) or _no_fault(motion, seen)

    time_error, value_error = np.zeros((2, len(times)))
    time_error[kept[1:]], value_error[kept[1:]] = verdict.time_error, verdict.value_error
    frames = np.flatnonzero(time_error)
    finding = verdict.finding
    if frames.size:
        worst = np.abs(value_error).argmax()
        finding += (
            f" Out of step in {frames.size:,} of {len(motion.dt):,} frames; at worst by "
            f"{abs(value_error[worst]):.3g} units, or {milliseconds(abs(time_error[worst]))}, "
            f"at t = {times[worst]:.3f} s."
        )
    if motion.usual_dt >= 1:
        finding += f" Its frames last {motion.usual_dt:.3g} s: is the time really in seconds?"
    return Diagnosis(
        cause=verdict.cause,
        frames=frames,
        time_error=time_error,
        value_error=value_error,
        fixed_dt=verdict.fixed_dt,
        finding=finding,
        advice=verdict.advice,
        time=times,
        values=rows[0] if np.ndim(values) == 1 else rows.T,
    )


def _per_stretch(frames: Floats | Flags) -> Floats:
    return np.add.reduceat(frames, np.arange(0, len(frames), _STRETCH), dtype=np.float64)


def _informative_stretches(motion: Motion, seen: Survey) -> list[slice]:
    """Where most frames break, and where the longest frame that could reveal a fault is."""
    count = len(motion.dt)
    if count <= 2 * _STRETCH:
        return [slice(0, count)]
    breaks = _per_stretch(seen.suspect + 0.1 * seen.teleport + 1e-4 * seen.revealing)
    busiest = int(breaks.argmax()) * _STRETCH
    longest = int((motion.dt * seen.revealing).argmax()) - _STRETCH // 2
    starts = (min(max(start, 0), count - _STRETCH) for start in (busiest - 4, longest))
    return [slice(start, start + _STRETCH + 8) for start in dict.fromkeys(starts)]


def _named(motion: Motion, seen: Survey) -> _Verdict | None:
    for stretch in _informative_stretches(motion, seen):
        part = motion[stretch.start : stretch.stop + 1]
        if fits := _causes.explanations(part, seen.suspect[stretch]):
            break
    else:
        return None
    best = fits[0]
    advance = best.advance
    if len(advance) < len(motion.dt):
        advance = _causes.advance_under(best.cause, best.level, motion)
        if (breaks := seen.suspect | seen.teleport).any():
            # The fault may come and go, so a stretch in which nothing breaks is left in peace.
            troubled = np.repeat(_per_stretch(breaks) > 0, _STRETCH)[: len(advance)]
            advance = np.where(troubled, advance, motion.dt)
        advance[stretch] = best.advance

    # A frame that showed no step has the speed of the next that did.
    stepped = np.flatnonzero(advance)
    speed = motion.distance[stepped] / advance[stepped]
    speed = np.repeat(np.append(speed, speed[-1]), np.diff(np.r_[-1, stepped, len(advance) - 1]))
    if best.cause == "fixed_step":
        speed *= ~_fixed_step.at_rest(motion, best.level)
    slip = advance - motion.dt
    shows = _causes.out_of_step(motion, advance) & (np.abs(slip) * speed > motion.value_step[1:])
    if not shows.any():
        return None
    slip = np.where(shows, slip, 0)
    fixed_dt = best.level if best.cause == "fixed_step" else None
    advice = _wording.ADVICE[best.cause]
    return _Verdict(best.cause, _wording.finding(fits), advice, slip, slip * speed, fixed_dt)


def _unexplained(motion: Motion, seen: Survey) -> _Verdict | None:
    flags = seen.suspect
    if incidents(seen.teleport) > max(0.05 * len(flags), _LEAST_INCIDENTS):
        flags = flags | seen.teleport
    if not flags.any():
        return None
    # To freeze for one frame, or to fall behind in just a long one, is no doing of the game's.
    behind = (motion.dt > 2 * motion.usual_dt) & (np.abs(2 * seen.time_error / motion.dt + 1) < 1)
    stalled = flags & (behind & (seen.hidden < 0.5) | (motion.distance == 0))
    if incidents(flags) < _LEAST_INCIDENTS and not stalled.any():
        return None
    finding = "It jitters, but none of the known timing faults accounts for that."
    slip = np.where(flags, seen.time_error, 0)
    miss = np.where(flags, motion.distance - seen.speed * motion.dt, 0)
    miss = np.where(seen.speed > TOLERANCE * motion.distance / motion.dt, slip * seen.speed, miss)
    return _Verdict("unexplained", finding, _wording.UNEXPLAINED_ADVICE, slip, miss)


def _no_fault(motion: Motion, seen: Survey) -> _Verdict:
    notes = _notes(motion, seen)
    if not seen.uneven.any():
        finding = f"No jitter, but the frames were too steady to reveal any.{notes}"
        return _Verdict("inconclusive", finding, _wording.UNSTEADY_ADVICE)
    if not motion.distance.any():
        return _Verdict("smooth", "It never moves.")
    if seen.revealing.any() and not _could_hide_a_clamp(motion, seen):
        frames = counted(int(seen.revealing.sum()), "uneven frame")
        longest = milliseconds(motion.dt[seen.revealing].max())
        return _Verdict("smooth", f"It keeps time through {frames} of up to {longest}.{notes}")
    if seen.revealing.any() or _rounding(motion):
        finding = f"No jitter, but rounding could hide it.{notes}"
        if incidents(motion.distance > 0) >= _LEAST_INCIDENTS and seen.hidden[1:-1].min() > 1:
            finding += " A fixed_step of one last digit would look the same."
        return _Verdict("inconclusive", finding, _wording.DIGITS_ADVICE)
    finding = f"No jitter, but while it moved the frames were too steady to reveal any.{notes}"
    return _Verdict("inconclusive", finding, _wording.UNSTEADY_ADVICE)


def _could_hide_a_clamp(motion: Motion, seen: Survey) -> bool:
    """Whether the longest frames could have lost a third of their time, unseen in the rounding."""
    if (motion.blur < _FINE * motion.distance)[motion.dt <= motion.usual_dt].any():
        return False  # a frame that tells nothing was at rest, and more digits would not help
    cleared = (motion.dt * (1 - seen.hidden))[seen.revealing].max()
    return bool(cleared < 2 / 3 * motion.dt[1:-1].max())


def _rounding(motion: Motion) -> list[str]:
    """Each rounding that is coarse enough to be mistaken for jitter."""
    coarse = []
    moving = motion.distance > 0
    if np.count_nonzero(moving & (motion.value_step[1:] > TOLERANCE * motion.distance)) > (
        np.count_nonzero(moving) / 2
    ):
        components = np.count_nonzero(motion.moves.any(axis=1))
        coarse.append(f"values to {motion.value_step.max() / np.sqrt(components):.2g}")
    if motion.time_step.max() > TOLERANCE * motion.usual_dt:
        coarse.append(f"time to {milliseconds(motion.time_step.max())}")
    return coarse


def _notes(motion: Motion, seen: Survey) -> str:
    notes = ""
    if (jumps := seen.suspect | seen.teleport).any():
        notes += (
            f" Not counted as timing: {counted(incidents(jumps), 'jump')}, "
            f"from t = {motion.time[jumps.argmax() + 1]:.3f} s."
        )
    if coarse := _rounding(motion):
        notes += f" The rounding of {' and of '.join(coarse)} is not jitter."
    return notes
