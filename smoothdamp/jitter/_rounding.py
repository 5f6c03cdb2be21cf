"""How coarsely numbers were stored or printed, told from the numbers themselves."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SAMPLE = 256
_MOST_DIGITS = 10
# The powers of two catch a float32 from which an origin has been subtracted.
_GRIDS = np.sort(np.append(10.0 ** -np.arange(_MOST_DIGITS), 2.0 ** -np.arange(7, 20)))[::-1]
# Fewer moves than this could share a divisor by chance.
_LEAST_MOVES = 10
_LEAST_RUN = 5


def resolution(numbers: Floats, time: Floats | None = None) -> Floats:
    """For each number, the gap to the next one that the log could have held."""
    moves = np.diff(numbers)
    changed = np.flatnonzero(moves)
    if changed.size == 0:
        return np.zeros_like(numbers)
    # An odd stride does not fall in step with a pattern of two or four frames.
    chosen = changed[:: changed.size // _SAMPLE | 1]
    sample = np.append(numbers[chosen], numbers[chosen + 1])
    size = np.abs(numbers)

    shortest = sample.astype(np.float32).astype(str).astype(np.float64)
    stored_single = np.array_equal(sample, sample.astype(np.float32))
    if stored_single and _grid(shortest) >= _grid(sample):
        sample = shortest
    grid = _grid(sample)
    off_single = np.abs(sample - sample.astype(np.float32)).max()
    single = stored_single or np.array_equal(sample, shortest) or off_single <= 0.51 * grid
    gaps = np.maximum(size * (2.0**-23 if single else 2.0**-50), grid)
    digits = _significant_digits(sample)
    if digits and _decade(size.max()) * 10.0 ** (1 - digits) > 1.5 * grid:
        large = size * 10.0 ** (1 - digits) >= gaps  # the others are spared a slow logarithm
        gaps[large] = np.maximum(gaps[large], _decade(size[large]) * 10.0 ** (1 - digits))
    if gaps.max() < 1.5 * grid and (
        _is_round_by_nature(moves, grid)
        or (time is not None and _counts_ticks(numbers, grid, time))
    ):
        return size * 2.0**-50
    return np.asarray(gaps)


def _whole(numbers: Floats) -> NDArray[np.bool_]:
    """Whether each row holds whole numbers only."""
    return np.asarray((np.abs(numbers - np.rint(numbers)) < 2e-3).all(axis=-1))


def _grid(sample: Floats) -> float:
    """The coarsest grid that all the numbers lie on, or 0."""
    grids = _GRIDS[(np.ptp(sample) > 0.9 * _GRIDS) & (np.abs(sample).max() < 1e14 * _GRIDS)]
    return float(grids[_whole(sample / grids[:, None])].max(initial=0))


def _is_round_by_nature(moves: Floats, grid: float) -> bool:
    """Rounding dithers, as in 5, 4, 5, 5, 4 last digits. 5, 15, 5 and 1, 1, 1, 0, 0, 0 do not."""
    counts = np.rint(moves[: 64 * _SAMPLE] / grid).astype(np.int64)
    runs = np.diff(np.r_[-1, np.flatnonzero(np.diff(counts)), len(counts) - 1])
    if np.count_nonzero(counts) < _LEAST_MOVES:
        return len(runs) == 1 and abs(counts[0]) >= 10
    return bool(np.gcd.reduce(counts) > 1 or runs.min() >= _LEAST_RUN)


def _counts_ticks(numbers: Floats, grid: float, time: Floats) -> bool:
    """Whether the last digit goes up at every tick of a clock that started at time 0.

    That is a fixed step. A rounded line from the origin would go up halfway between the ticks.
    """
    counts, time = np.abs(np.rint(numbers[: 4 * _SAMPLE] / grid)), time[: 4 * _SAMPLE]
    if not 0 <= time[0] < 0.1 * time[-1] or counts[-1] < 4 * _LEAST_MOVES:
        return False
    rate = (counts / (time + 1e-6)).max()
    phase = time * rate - counts
    return bool(4 < rate < 251 and 0.95 < phase.max() < 1.001)


def _decade(size: Floats) -> Floats:
    return np.asarray(10.0 ** np.floor(np.log10(np.maximum(size, 1e-300))))


def _significant_digits(sample: Floats) -> int:
    """As C's %g and C#'s ToString keep; 0 if there is no such limit."""
    digits = np.arange(3, _MOST_DIGITS)
    fits = _whole(sample / _decade(np.abs(sample)) * 10.0 ** (digits[:, None] - 1))
    fits &= np.ptp(sample) > 0.9 * _decade(np.abs(sample).max()) * 10.0 ** (1 - digits)
    return int(digits[fits][0]) if fits.any() else 0
