"""Each cause implies another time axis. The true one makes the motion smooth again."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from . import _fixed_step
from ._motion import Flags, Floats, Motion
from ._roughness import NARROW, WIDE, Scale, roughness
from ._survey import TOLERANCE, survey

# Evidence is a sum of `Scale.gains`. A cause pays for each number that was fitted to the log.
_PENALTIES = {"constant_dt": 0, "late_dt": 0, "clamped_dt": 4, "fixed_step": 8}
_LEAST_EVIDENCE, _AMPLE_EVIDENCE = 3, 18
_CLOSE = 8
# Mean gains: what a cause must bring, and what is beyond chance even in a single frame.
_LEAST_GAIN, _SURE_GAIN = 0.55, 2.5


class Fit(NamedTuple):
    cause: str
    level: float  # the constant dt, the clamp or the fixed step
    advance: Floats  # by how much time the motion moved on in each frame
    rough: Floats
    evidence: float


def advance_under(cause: str, level: float, motion: Motion) -> Floats:
    if cause == "constant_dt":
        return np.full_like(motion.dt, level)
    if cause == "clamped_dt":
        return np.minimum(motion.dt, level)
    if cause == "late_dt":
        return np.append(motion.dt[0], motion.dt[:-1])
    return level * _fixed_step.count_steps(motion, level)


def out_of_step(motion: Motion, advance: Floats) -> Flags:
    return np.asarray(np.abs(advance - motion.dt) > TOLERANCE * motion.dt + motion.time_step[1:])


def explanations(motion: Motion, suspect: Flags) -> list[Fit]:
    """The cause that fits best, then any that the log cannot tell from it."""
    fits = _explanations(Scale(motion, WIDE), suspect)
    if not fits and suspect.any():
        return _explanations(Scale(motion, NARROW), suspect)
    return fits


def _explanations(scale: Scale, suspect: Flags) -> list[Fit]:
    motion = scale.motion
    if not scale.visible(scale.logged).any():
        return []
    constant = _fit(scale, "constant_dt", motion.usual_dt)
    fits = [constant, _fit(scale, "late_dt", 0), _best_clamp(scale)]
    left = min(np.count_nonzero(scale.visible(fit.rough)) for fit in fits)
    if left > 0.05 * np.count_nonzero(scale.visible(scale.logged)):
        fits += sorted(_fixed_steps(scale), key=lambda fit: -fit.evidence)[:1]
    fits = [fit for fit in fits if _is_significant(scale, fit, suspect)]
    fits.sort(key=lambda fit: -fit.evidence)
    close = [fit for fit in fits if fit.evidence > fits[0].evidence - _CLOSE]
    if fits and fits[0].cause == "clamped_dt" and _may_be_constant(motion, fits[0].level):
        close = [*(fit for fit in close if fit is not constant), constant]
    # A clamp below every frame is just a constant dt.
    if any(fit.cause == "constant_dt" for fit in close):
        lowest = min(0.95 * motion.usual_dt, 1.05 * motion.dt.min())
        return [fit for fit in close if fit.cause != "clamped_dt" or fit.level > lowest]
    return close


def _may_be_constant(motion: Motion, clamp: float) -> bool:
    """A frame or two cannot tell a clamp just above steady frames from a constant dt."""
    steady = motion.usual_dt - motion.dt.min() < TOLERANCE * motion.usual_dt
    few = np.count_nonzero(motion.dt > clamp) <= 2
    return bool(steady and few and clamp < 1.25 * motion.usual_dt)


def _scored_fit(scale: Scale, cause: str, level: float, advance: Floats, rough: Floats) -> Fit:
    return Fit(
        cause, float(level), advance, rough, float(scale.gains(rough).sum()) - _PENALTIES[cause]
    )


def _fit(scale: Scale, cause: str, level: float) -> Fit:
    motion = scale.motion
    advance = advance_under(cause, level, motion)
    # Either the whole motion ran on the wrong clock, or its velocity kept true time.
    ways = (
        roughness(advance, motion.moves, scale.window),
        roughness(motion.dt, motion.moves * (motion.dt / advance), scale.window),
    )
    return _best(_scored_fit(scale, cause, level, advance, rough) for rough in ways)


def _best(fits: Iterable[Fit]) -> Fit:
    return max(fits, key=lambda fit: fit.evidence)


def _best_clamp(scale: Scale) -> Fit:
    def at(level: float) -> Fit:
        return _fit(scale, "clamped_dt", level)

    # A clamp among the few long frames is too narrow a target for a grid, so the search also starts
    # from the time that each of them seems to have taken.
    dt = scale.motion.dt
    longest = np.argsort(dt)[-8:]
    seeming = (dt + survey(scale.motion).time_error)[longest]
    levels = np.append(np.geomspace(dt.min(), dt.max(), 20), seeming)
    # To clamp nothing would beat every near miss.
    top = (1 - TOLERANCE) * dt.max()
    best = _best(map(at, levels[(levels > 0.9 * dt.min()) & (levels < top)].tolist() or [top]))
    for ratio in 1.002**2.0 ** np.arange(6, -1, -1):
        best = _best([best, at(best.level / ratio), at(min(best.level * ratio, top))])
    return best


def _fixed_steps(scale: Scale) -> Iterator[Fit]:
    for period, counts in _fixed_step.candidates(scale.motion):
        rough = _fixed_step.stepped_roughness(scale.motion, period, counts, scale.window)
        if rough is not None:
            # To pass over a rest as frames without a step would smooth away every stop.
            resting = scale.windows(_fixed_step.at_rest(scale.motion, period)).any(axis=1)
            rough = np.where(resting, scale.logged, rough)
            period = _fixed_step.mean_period(scale.motion, period, counts, least=200)
            yield _scored_fit(scale, "fixed_step", period, period * counts, rough)


def _is_significant(scale: Scale, fit: Fit, suspect: Flags) -> bool:
    """Whether the motion is much smoother wherever the cause makes a difference."""
    slipped = out_of_step(scale.motion, fit.advance)
    affected = scale.windows(slipped).any(axis=1) & scale.visible(
        np.maximum(scale.logged, fit.rough)
    )
    if not affected.any():
        return False
    gains = scale.gains(fit.rough)[affected]
    improved = np.count_nonzero(gains > _LEAST_GAIN)
    seen_to_slip = (suspect & slipped).any()
    if fit.cause == "clamped_dt" and seen_to_slip and fit.evidence < _AMPLE_EVIDENCE:
        # A frame that plainly fell short gave the level, so the search for it is not paid for.
        return bool(gains.sum() > _LEAST_EVIDENCE and np.median(gains) > _LEAST_GAIN)
    if fit.evidence < _LEAST_EVIDENCE:
        return False
    if fit.cause == "fixed_step" and improved < 0.2 * np.count_nonzero(scale.motion.distance):
        # A step more or less here and there softens any start or stop. A true one leaves no trace.
        return bool(np.median(gains) > _SURE_GAIN)
    # Bending the time of a frame or two can flatter any sharp curve, so that takes more proof.
    corroborated = seen_to_slip or improved > 6 * WIDE or fit.evidence > _AMPLE_EVIDENCE
    return bool(gains.mean() > (_LEAST_GAIN if corroborated else _SURE_GAIN))
