"""Single steps of `unity`."""

import numpy as np

import smoothdamp as sd

from .stopwatch import Result, Results, race

F = np.float32


def numpy_unity(x, g, v, smooth_time, max_speed, dt):
    smooth_time = np.maximum(F(0.0001), smooth_time)
    omega = F(2) / smooth_time
    k = omega * dt
    e = F(1) / (F(1) + k + F(0.48) * k * k + F(0.235) * k * k * k)
    limit = max_speed * smooth_time
    d = np.clip(x - g, -limit, limit)
    j = (v + omega * d) * dt
    u = (v - omega * j) * e
    y = (x - d) + (d + j) * e
    overshot = (g - x > 0) == (y > g)
    return np.where(overshot, g, y), np.where(overshot, (g - g) / dt, u)


def arrays() -> Results:
    count = 1_000_000
    x, g, v = np.random.default_rng(0).normal(size=(3, count)).astype(F)
    smooth_time, max_speed, dt = F(0.3), F(5), F(1 / 60)
    out = (np.empty_like(x), np.empty_like(x))

    def ours():
        return sd.smooth_damp(x, g, v, smooth_time, max_speed, dt=dt, out=out)

    def numpy():
        return numpy_unity(x, g, v, smooth_time, max_speed, dt)

    np.testing.assert_array_equal(ours(), numpy())
    yield Result("smooth_damp, a million elements", "NumPy", *race(count, ours, numpy), "8")
