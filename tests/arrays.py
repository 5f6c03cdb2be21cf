"""Seeded numbers and awkward arrays to give to the kernels."""

import numpy as np


def awkward_forms(array):
    """Pairs of a name and an array of the same numbers, laid out in memory in some other way."""
    array = np.asarray(array)
    yield "contiguous", array.copy()
    yield "transposed", array.copy(order="F")
    yield "strided", np.stack([array, np.zeros_like(array), np.ones_like(array)], axis=-1)[..., 0]
    yield "reversed", np.flip(np.flip(array).copy())
    yield "byte-swapped", array.astype(array.dtype.newbyteorder())

    unaligned = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), offset=1)
    unaligned[...] = array
    yield "unaligned", unaligned

    # Its stride is not a whole number of items.
    records = np.zeros(array.shape, [("value", array.dtype), ("padding", np.uint8)])
    records["value"] = array
    yield "packed", records["value"]


LAYOUTS = [name for name, _ in awkward_forms([0.0])]


def laid_out(layout, array):
    return next(form for name, form in awkward_forms(array) if name == layout)


def special_floats(dtype):
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, limits.tiny / 3, limits.tiny, 1e-4, 1, limits.max]
    sizes = np.array([*sizes, np.inf], dtype)
    return np.concatenate([sizes, -sizes, np.array([np.nan], dtype)])


def ordinary_steps(count, dtype=np.float32, seed=0, components=()):
    """The numbers of `count` steps as a game might take them, by argument name.

    Chance alone would never put the position on its target or one float from it, or pause the
    game, so some of the steps are made to.
    """
    rng = np.random.default_rng(seed)
    shape = (count, *components)

    def spread(shape):
        return rng.normal(size=shape) * 10 ** rng.uniform(-3, 3, (count,) + (1,) * len(components))

    def sometimes(array, value, share):
        chosen = rng.random(count) < share
        array[chosen] = np.broadcast_to(value, array.shape)[chosen]

    current = spread(shape).astype(dtype)
    steps = {
        "current": current,
        "target": current + spread(shape),
        "velocity": 10 * spread(shape),
        "smooth_time": 10 ** rng.uniform(-2, 0.5, count),
        "max_speed": 10 ** rng.uniform(-1, 3, count),
        "dt": 10 ** rng.uniform(-2.5, -0.5, count),
        "previous_target": current + spread(shape),
    }
    sometimes(steps["target"], current, 0.1)
    sometimes(steps["target"], np.nextafter(current, dtype(np.inf)), 0.05)
    sometimes(steps["target"], np.nextafter(current, dtype(-np.inf)), 0.05)
    sometimes(steps["previous_target"], current, 0.1)
    sometimes(steps["previous_target"], steps["target"], 0.3)
    sometimes(steps["velocity"], 0, 0.1)
    sometimes(steps["smooth_time"], rng.uniform(0, 2e-4, count), 0.05)
    sometimes(steps["max_speed"], np.inf, 0.4)
    sometimes(steps["dt"], 0, 0.1)
    return {name: array.astype(dtype) for name, array in steps.items()}


def with_special_floats(steps, seed=0):
    """The same steps with some numbers negated, and some replaced by zeros, infinities and such."""
    rng = np.random.default_rng(seed)
    spoiled = {}
    for name, array in steps.items():
        specials = rng.choice(special_floats(array.dtype), array.shape)
        array = np.where(rng.random(array.shape) < 0.1, -array, array)
        share = 0.2 * len(array) / array.size
        spoiled[name] = np.where(rng.random(array.shape) < share, specials, array)
    return spoiled
