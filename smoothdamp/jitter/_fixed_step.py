"""Finds the period of a fixed step, and how many steps each frame showed."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ._motion import Flags, Floats, Motion, along, length
from ._roughness import WIDE, roughness

_LONGEST = 0.26  # seconds; anything slower is a series of teleports
_MOST_PER_FRAME = 12
_PEAKS = 24
_CELLS_PER_FRAME = 32
_SLACK = 0.15  # steps; the logged clock is not quite the one that drives them


def candidates(motion: Motion) -> Iterator[tuple[float, Floats]]:
    """Periods worth trying, each with its count of steps for every frame."""
    advance, trusted = _implied_advance(motion)
    for period, tick in _beats(motion, advance, trusted):
        counts = np.diff(np.floor((motion.time - tick) / period))
        yield period, counts
        yield period, _corrected_counts(motion, period, counts)

    # These need no beat, so they survive a clock that slips or that nearly matches the frames.
    waits = np.diff(motion.time[1:][motion.distance > 0])
    if waits.size > WIDE:
        usual_wait = float(waits[waits < 2.2 * np.median(waits)].mean())
        for period in (usual_wait, motion.usual_dt):
            for _ in range(3):
                counts = _corrected_counts(motion, period, np.rint(motion.dt / period))
                period = mean_period(motion, period, counts, least=1)
            yield period, counts


def mean_period(motion: Motion, period: float, counts: Floats, least: int) -> float:
    """The time for each counted step, or `period` if there are not `least` of them."""
    busy = _under_way(motion, period)
    steps = counts[busy].sum()
    return float(motion.dt[busy].sum() / steps) if steps >= least else period


def count_steps(motion: Motion, period: float) -> Floats:
    """For a log too long to keep one beat throughout."""
    parts = []
    for block, own in motion.blocks(reach=64):
        advance, trusted = _implied_advance(block)
        guess = np.rint(np.where(trusted, advance, block.dt) / period)
        parts.append(_corrected_counts(block, period, guess)[own])
    return np.concatenate(parts)


def stepped_roughness(motion: Motion, period: float, counts: Floats, window: int) -> Floats | None:
    """As `roughness`, on the axis of the steps; None if no fixed step would give these counts."""
    stepped = counts > 0
    if period > _LONGEST or np.count_nonzero(motion.distance[stepped]) <= window:
        return None
    # An accumulator is never more than a step behind its clock.
    lag = np.cumsum(np.where(_under_way(motion, period), counts - motion.dt / period, 0))
    span = min(max(16, int(8 * period / motion.usual_dt)), len(lag) // 2)
    if np.mean(np.abs(lag[span:] - lag[:-span]) > 1 + 2 * _SLACK) > 0.15:
        return None
    # Nor does it wait longer than a step for the next, but for the odd rest.
    if np.mean(_waits(motion, np.flatnonzero(stepped)) > (1 + _SLACK) * period) > 0.15:
        return None
    rough = motion.distance.copy()  # a frame without a step should not move at all
    inner = roughness(counts[stepped], motion.moves[:, stepped], window)
    rough[stepped] = np.pad(inner, window // 2, mode="edge")
    return rough[window // 2 : -(window // 2)]


def at_rest(motion: Motion, period: float) -> Flags:
    """The frames of each halt that is too long to be a wait for the next step."""
    # A step across the top of a curve can end at the height where it began, so one may be missed.
    moved = np.flatnonzero(motion.distance)
    halts = _waits(motion, np.r_[-1, moved, len(motion.dt)])
    frames = np.diff(np.r_[0, moved + 1, len(motion.dt)])
    return np.asarray(np.repeat(halts > (2 + _SLACK) * period, frames) & (motion.distance == 0))


def _waits(motion: Motion, frames: NDArray[np.intp]) -> Floats:
    """From the end of each of these frames to the start of the next."""
    return np.asarray(motion.time[frames[1:]] - motion.time[frames[:-1] + 1])


def _under_way(motion: Motion, period: float) -> Flags:
    """The frames from one clear move to the next, unless a rest lies between."""
    moved = np.flatnonzero(motion.distance > 3 * motion.value_step[1:])
    waits = _waits(motion, moved)
    busy = np.zeros(len(motion.dt), dtype=bool)
    if waits.size:
        joined = waits < 2 * max(period, float(np.median(waits)))
        busy[moved[0] + 1 : moved[-1] + 1] = np.repeat(joined, np.diff(moved))
    return busy


def _implied_advance(motion: Motion) -> tuple[Floats, Flags]:
    """Each move's time at the mean velocity around it, and whether the motion held its course."""

    def across(samples: Floats) -> Floats:
        padded = np.pad(samples, [(0, 0)] * (samples.ndim - 1) + [(3, 3)], mode="edge")
        return np.asarray(padded[..., 7:] - padded[..., :-7])

    net = across(motion.values)
    advance = along(motion.moves, net / across(motion.time))
    path = across(np.append(0, np.cumsum(motion.distance)))
    return advance, length(net) > 0.9 * path + 4 * motion.value_step[1:]


def _beats(motion: Motion, advance: Floats, trusted: Flags) -> Iterator[tuple[float, float]]:
    """Periods and moments of a tick, from the spectrum of the lag: a fixed step's is a sawtooth.

    Steady frames give each beat many aliases, of which only one counts the steps rightly.
    """
    usual = motion.usual_dt
    slips = np.where(trusted, np.clip(advance - motion.dt, -3 * usual, 3 * usual), 0)
    lag = np.cumsum(slips)
    lag = (lag - sliding_window_view(np.pad(lag, 4, mode="edge"), 9).mean(axis=1)) * trusted
    time = motion.time[1:] - motion.time[0]

    size = 1 << (4 * _CELLS_PER_FRAME * len(lag)).bit_length()
    cell = usual / _CELLS_PER_FRAME
    cells = (np.rint(time / cell) % size).astype(np.intp)
    spectrum = np.fft.rfft(np.bincount(cells, lag, size))
    power = np.abs(spectrum[: size * _MOST_PER_FRAME // _CELLS_PER_FRAME])
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] > power[2:]))
    peaks = peaks[peaks * _LONGEST > size * cell]
    for peak in peaks[np.argsort(-power[peaks])[:_PEAKS]]:
        if power[peak] < 0.4 * power[peaks].max():
            return
        left, top, right = power[peak - 1 : peak + 2]
        period = float(size * cell / (peak + (right - left) / (2 * (2 * top - left - right))))
        turn = np.angle(1j * np.sum(lag * np.exp(-2j * np.pi * time / period)))
        yield period, float(motion.time[0] - turn * period / (2 * np.pi))


def _corrected_counts(motion: Motion, period: float, counts: Floats) -> Floats:
    """The counts that the moves themselves suggest, within what each frame has room for."""
    room = motion.dt / period
    fewest, most = np.maximum(np.floor(room - _SLACK), 0), np.ceil(room + _SLACK)
    moved = np.flatnonzero(motion.distance)
    mended = fewest.copy()
    if moved.size:
        moves, limits = motion.moves[:, moved], (np.maximum(fewest[moved], 1), most[moved])
        steps = np.clip(counts[moved], *limits)
        for _ in range(2):
            steps = np.clip(np.rint(along(moves, _median_of_five(moves / steps))), *limits)
        mended[moved] = steps
    return np.asarray(mended)


def _median_of_five(rows: Floats) -> Floats:
    """Of each entry and two on either side; many times faster than `np.median`."""
    padded = np.pad(rows, ((0, 0), (2, 2)), mode="reflect")
    low, high = np.minimum(padded[:, 1:], padded[:, :-1]), np.maximum(padded[:, 1:], padded[:, :-1])
    one, other = np.maximum(low[:, :-3], low[:, 3:]), np.minimum(high[:, :-3], high[:, 3:])
    return np.asarray(np.clip(rows, np.minimum(one, other), np.maximum(one, other)))
