"""A slow twin of the core, written from the specification, one number at a time.

Every value is a NumPy scalar of the type that operations are done in. `store(...)` stands where the
specification has square brackets: it rounds as an assignment to a variable would.

To add a smoother, write a function of (store, x, g, v, T, S, dt, p) that returns the new position,
the new velocity and whether a guard fired, and list it in SMOOTHERS.
"""

import itertools
import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np


class Store(NamedTuple):
    """A precision. Calling it stores a value, and loads it again for the next operation."""

    operations: type
    variables: type

    def __call__(self, value):
        return self.operations(self.variables(value))


PRECISIONS = {
    "float32": Store(np.float32, np.float32),
    "mono": Store(np.float64, np.float32),
    "float64": Store(np.float64, np.float64),
}

# ---- Smoothers ----


def clamp(a, low, high):
    return low if a < low else high if a > high else a


def spring(store, T, dt):
    """The natural frequency, and the decay over one frame."""
    w = store(2 / T)
    k = store(w * dt)
    return w, store(1 / (1 + k + store(0.48) * k * k + store(0.235) * k * k * k))


def floored(store, T):
    return store(0.0001) if store(0.0001) > T else T


def passing(x, g, p):
    return p < x < g or p > x > g


def beyond(x, g, y):
    return (g > x and y > g) or (g < x and y < g)


def snap(store, g, dt):
    return g, store((g - g) / dt), True


def pull(store, anchor, d, v, T, dt):
    """One frame of the spring, stretched by d from its anchor."""
    w, e = spring(store, T, dt)
    j = store((v + w * d) * dt)
    return store(anchor + (d + j) * e), store((v - w * j) * e)


def book(store, x, g, v, T, S, dt, p):
    return *pull(store, g, store(x - g), v, T, dt), False


def gems(store, x, g, v, T, S, dt, p):
    w, e = spring(store, T, dt)
    m = store(S * T)
    d = clamp(store(g - x), -m, m)
    j = store((v - w * d) * dt)
    return store(x + d + (j - d) * e), store((v - w * j) * e), False


def unity(store, x, g, v, T, S, dt, p):
    T = floored(store, T)
    m = store(S * T)
    d = clamp(store(x - g), -m, m)
    y, u = pull(store, store(x - d), d, v, T, dt)
    return snap(store, g, dt) if (g - x > 0) == (y > g) else (y, u, False)


def unity_6_3(store, x, g, v, T, S, dt, p):
    y, u, snapped = unity(store, x, g, v, T, S, dt, p)
    return y, v if snapped and dt == 0 else u, snapped


def zero_check(store, x, g, v, T, S, dt, p):
    y, u, _ = gems(store, x, g, v, T, S, dt, p)
    return snap(store, g, dt) if g == x or (g > x) == (y > g) else (y, u, False)


def moving_target_snap(store, x, g, v, T, S, dt, p):
    y, u, _ = gems(store, x, g, v, T, S, dt, p)
    return snap(store, g, dt) if g == x or passing(x, g, p) or beyond(x, g, y) else (y, u, False)


def guarded_for_a_moving_target(inner):
    def smoother(store, x, g, v, T, S, dt, p):
        if g == x or passing(x, g, p):
            return x, store(0), True
        y, u, snapped = inner(store, x, g, v, T, S, dt, p)
        return (g, store(0), True) if beyond(x, g, y) else (y, u, snapped)

    return smoother


def unity_vector(store, x, g, v, T, S, dt):
    T = floored(store, T)
    m = store(S * T)
    d = [store(xi - gi) for xi, gi in zip(x, g, strict=True)]
    q = store(total(di * di for di in d))
    if q > store(m * m):
        d = [store(di / store(np.sqrt(q)) * m) for di in d]
    steps = [pull(store, store(xi - di), di, vi, T, dt) for xi, di, vi in zip(x, d, v, strict=True)]
    y, u = zip(*steps, strict=True)
    if total(store(gi - xi) * store(yi - gi) for xi, gi, yi in zip(x, g, y, strict=True)) > 0:
        return g, [snap(store, gi, dt)[1] for gi in g]
    return y, u


def total(terms):
    """Left to right, which `sum` does not promise."""
    *_, last = itertools.accumulate(terms)
    return last


class Smoother(NamedTuple):
    step: Callable
    limited: bool = True
    uses_previous: bool = False
    vector_step: Callable | None = None


SMOOTHERS = {
    "book": Smoother(book, limited=False),
    "gems": Smoother(gems),
    "unity": Smoother(unity, vector_step=unity_vector),
    "unity_6_3": Smoother(unity_6_3, vector_step=unity_vector),
    "zero_check": Smoother(zero_check),
    "moving_target_snap": Smoother(moving_target_snap, uses_previous=True),
    "moving_target": Smoother(guarded_for_a_moving_target(unity), uses_previous=True),
    "moving_target_gems": Smoother(guarded_for_a_moving_target(gems), uses_previous=True),
}
VECTOR_SMOOTHERS = [name for name, smoother in SMOOTHERS.items() if smoother.vector_step]

# ---- Single steps ----


def aim(store, x, g, P):
    """The turn of g that is the short way round from x."""
    d = store(g - x)
    r = clamp(store(d - store(np.floor(store(d / P))) * P), store(0), P)
    if r > P / 2:
        r = store(r - P)
    return store(x + r)


def advance(smoother, store, x, g, v, T, S, dt, p, P=None):
    """The new position and velocity, whether a guard fired, and the target that was aimed at."""
    if P is not None:
        g = aim(store, x, g, P)
        p = store(p + np.floor(store((g - p) / P + 0.5)) * P)
    return *SMOOTHERS[smoother].step(store, x, g, v, T, S, dt, p), g


@np.errstate(all="ignore")
def step(smoother, precision, *numbers):
    """`numbers` are x, g, v, T, S, dt, p and, for an angle, the period."""
    store = PRECISIONS[precision]
    y, u, *_ = advance(smoother, store, *map(store, numbers))
    return store.variables(y), store.variables(u)


@np.errstate(all="ignore")
def vector_step(smoother, precision, x, g, v, T, S, dt):
    store = PRECISIONS[precision]
    vectors = ([store(component) for component in vector] for vector in (x, g, v))
    y, u = SMOOTHERS[smoother].vector_step(store, *vectors, store(T), store(S), store(dt))
    return np.array(y, store.variables), np.array(u, store.variables)


def follow(smoother, precision, targets, dts, T, S, x, v, *period):
    positions, velocities = [], []
    for g, p, dt in zip(targets, [targets[0], *targets[:-1]], dts, strict=True):
        x, v = step(smoother, precision, x, g, v, T, S, dt, p, *period)
        positions.append(x)
        velocities.append(v)
    return positions, velocities


# ---- The scenario ----


def key_cycle(store, keys, dts):
    """The input during each frame. `keys` has the fields of a KeyCycle."""
    lengths = map(store, (keys.positive, keys.neutral, keys.negative, keys.neutral))
    phases = itertools.cycle(zip(lengths, map(store, (1, 0, -1, 0)), strict=True))
    length, goal = next(phases)
    # Kept finite, since instant keys (inf) during a pause (0) would otherwise be NaN.
    change_velocity = store(min(keys.change_velocity, float(np.finfo(np.float32).max)))
    a = c = store(0)
    for dt in dts:
        yield a
        while not c < length:
            (length, goal), c = next(phases), store(0)
        if keys.snap and a * goal < 0:
            a = store(0)
        r = store(change_velocity * dt)
        a = goal if abs(store(goal - a)) <= r else store(a + (r if goal >= a else -r))
        c = store(c + dt)


def frames(store, dt, duration):
    """The stored frame times of a run. `dt` is a number, or more frame times than it needs."""
    if np.ndim(dt) == 0:
        return [store(dt)] * round(float(store(store(duration) / store(dt))))
    kept, time = [], 0.0
    for length in map(store, dt):
        if not time + float(length) / 2 < duration:
            return kept
        kept.append(length)
        time += float(length)
    raise ValueError("the frame times ran out")


@np.errstate(all="ignore")
def simulate(
    smoother="unity",
    *,
    dt,
    duration,
    input=None,
    targeting="relative",
    speed=2,
    target=None,
    smooth_time=1,
    max_speed=math.inf,
    position=0,
    velocity=0,
    period=None,
    precision="float32",
):
    """The columns of a run. `target` is a function of one time; `input` is that, or keys."""
    store = PRECISIONS[precision]
    x, v, T, S, speed = map(store, (position, velocity, smooth_time, max_speed, speed))
    P = None if period is None else store(period)
    dts = frames(store, dt, duration)
    times = [0.0, *itertools.accumulate(map(float, dts))]
    if target is not None:
        inputs = [store(0)] * len(dts)
    elif callable(input):
        inputs = [store(input(end)) for end in times[1:]]
    else:
        inputs = key_cycle(store, input, dts)

    g = x if target is None else store(target(0.0))
    rows = []
    for dt, a, end in zip(dts, inputs, times[1:], strict=True):
        p = g
        if target is not None:
            g = store(target(end))
        elif targeting == "relative":
            g = store(x + a * speed)
        else:
            g = store(g + a * speed * dt)
        y, u, guard, aimed = advance(smoother, store, x, g, v, T, S, dt, p, P)
        rows.append((dt, a, x, v, p, g, store(aimed - x), y, u, store(aimed - y), guard))
        x, v = y, u

    names = "dt input position velocity previous_target target distance"
    names += " end_position end_velocity gap guard"
    columns = {
        name: np.array(column, bool if name == "guard" else store.variables)
        for name, column in zip(names.split(), zip(*rows, strict=True), strict=True)
    }
    return SimpleNamespace(time=np.array(times[:-1]), end_time=np.array(times[1:]), **columns)


# ---- Metrics ----

METRICS = (
    *("overshoot_up", "overshoot_down", "stop_count", "peak_speed", "final_position"),
    *("peak_screen_speed", "final_gap", "max_gap", "rms_gap", "settle_time"),
)


@np.errstate(all="ignore")
def metrics(run, precision="float32", period=None, tolerance=0.01):
    """Every metric of a run, from its columns. Sums and quotients are taken in double."""
    store = PRECISIONS[precision]
    x, y, g, u, dt, gap = (
        column.astype(np.float64)
        for column in (
            run.position,
            run.end_position,
            run.target,
            run.end_velocity,
            run.dt,
            run.gap,
        )
    )
    if period is not None:
        pairs = zip(map(store, x), map(store, g), strict=True)
        g = np.array([aim(store, *pair, store(period)) for pair in pairs], np.float64)

    stop_count = np.count_nonzero((run.velocity != 0) & (u == 0))
    if np.isnan(y).any() or np.isnan(u).any():
        return dict.fromkeys(METRICS, math.nan) | {"stop_count": stop_count}

    unsettled = abs(gap) > store(tolerance)
    return {
        "overshoot_up": np.maximum(y - np.maximum(x, g), 0).sum(),
        "overshoot_down": np.maximum(np.minimum(x, g) - y, 0).sum(),
        "stop_count": stop_count,
        "peak_speed": abs(u).max(),
        "final_position": y[-1],
        "peak_screen_speed": (abs(y - x) / dt)[dt > 0].max(initial=0),
        "final_gap": gap[-1],
        "max_gap": abs(gap).max(),
        "rms_gap": np.sqrt((gap * gap * dt).sum() / dt.sum()),
        "settle_time": math.nan if unsettled[-1] else run.end_time[unsettled].max(initial=0),
    }
