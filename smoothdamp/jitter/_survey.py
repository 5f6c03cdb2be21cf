"""One pass over every frame: which break from their neighbours, and which could have."""

from typing import NamedTuple

import numpy as np

from ._motion import Flags, Floats, Motion, along, length

# Fractions of a frame: an error that matters, and a frame time that is far enough from the usual.
TOLERANCE = 0.03
UNSTEADY = 0.1
# No slip of timing moves a value this many times further than the frames around it do.
_TELEPORT = 2.5
_REACH = 3


class Survey(NamedTuple):
    """An entry for each frame."""

    suspect: Flags  # its speed is not one that the frames on either side lead to
    teleport: Flags  # likewise, but by too much to be a matter of timing
    uneven: Flags  # it is longer or shorter than usual
    revealing: Flags  # uneven, with enough motion for a wrong dt to show through the rounding
    hidden: Floats  # the fraction of it that could be lost unseen, in the rounding or in a curve
    time_error: Floats  # against the speed on either side
    speed: Floats  # on either side


def survey(motion: Motion) -> Survey:
    """The first and last frames lack a neighbour, so their entries are False or 0."""
    count = len(motion.dt)
    whole = Survey(*np.zeros((4, count), bool), *np.zeros((3, count)))
    done = 1
    for block, own in motion.blocks(_REACH):
        inner = slice(max(own.start - 1, 0), own.stop - 1)
        parts = [column[inner] for column in _survey(block, motion.usual_dt)]
        frames = slice(done, done + len(parts[0]))
        for column, part in zip(whole, parts, strict=True):
            column[frames] = part
        done = frames.stop
    return whole


def _survey(motion: Motion, usual_dt: float) -> Survey:
    """Of all but the first and last frames."""
    rates = motion.moves / motion.dt
    dt, rate, before, after = motion.dt[1:-1], rates[:, 1:-1], rates[:, :-2], rates[:, 2:]

    # Through a curve, a stop or a bounce, a frame's velocity stays between those of its
    # neighbours, or between what their trends lead to.
    spacing = motion.dt[1:] + motion.dt[:-1]
    trend = np.pad(np.diff(rates) / spacing, ((0, 0), (1, 1)))
    onward, back = before + trend[:, :-3] * spacing[:-1], after - trend[:, 3:] * spacing[1:]
    low = np.minimum(np.minimum(before, after), np.minimum(onward, back))
    high = np.maximum(np.maximum(before, after), np.maximum(onward, back))
    excess = length(np.maximum(np.maximum(low - rate, rate - high), 0))

    speeds, blur = motion.distance / motion.dt, motion.blur / motion.dt
    speed = (speeds[:-2] + speeds[2:]) / 2
    rounding = blur[1:-1] + np.maximum(blur[:-2], blur[2:])
    breaks = excess > rounding + 2 * TOLERANCE * speed + 0.2 * length(high - low)
    teleport = breaks & (excess * dt > _TELEPORT * speed * np.maximum(dt, usual_dt))

    oddness = np.abs(dt - usual_dt)
    uneven = oddness > UNSTEADY * usual_dt + 1.01 * motion.time_step[2:-1]
    slowest = np.minimum(speeds[:-2] - blur[:-2], speeds[2:] - blur[2:])
    revealing = uneven & (slowest * oddness > 1.5 * rounding * dt)
    hidden = (1.5 * rounding + length(high - low) / 8) / np.maximum(speed, 1e-200)
    time_error = (along(rate, (before + after) / 2) - 1) * dt
    return Survey(breaks & ~teleport, teleport, uneven, revealing, hidden, time_error, speed)


def incidents(flags: Flags) -> int:
    """Flags within a few frames of each other count as one, unless they go on and on."""
    frames = np.flatnonzero(flags)
    apart = int(np.count_nonzero(np.diff(frames) > _REACH)) + bool(frames.size)
    return max(apart, frames.size // _REACH)
