"""The grid sweep in NumPy and in JAX, over whole arrays of runs."""

import os

import numpy as np

F = np.float32
SPEED, DURATION, CHANGE_VELOCITY = F(2), F(4), F(3)
GOALS = np.array([1, 0, -1, 0], F)


def prepare(xp, smooth_time, max_speed, dt):
    smooth_time = xp.maximum(F(0.0001), smooth_time)
    omega = F(2) / smooth_time
    k = omega * dt
    return (
        omega,
        F(1) / (F(1) + k + F(0.48) * k * k + F(0.235) * k * k * k),
        max_speed * smooth_time,
    )


def unity(xp, x, g, v, omega, e, limit, dt):
    d = xp.clip(x - g, -limit, limit)
    j = (v + omega * d) * dt
    y = (x - d) + (d + j) * e
    overshot = (g - x > 0) == (y > g)
    return xp.where(overshot, g, y), xp.where(overshot, (g - g) / dt, (v - omega * j) * e)


def frame(xp, run, axis, prepared, dt):
    """A run is the five default metrics, the last of which is the position, and the velocity."""
    up, down, stops, peak, x, v = run
    g = x + axis * SPEED
    y, u = unity(xp, x, g, v, *prepared, dt)
    return (
        up + xp.maximum(y - xp.maximum(x, g), 0),
        down + xp.maximum(xp.minimum(x, g) - y, 0),
        stops + ((v != 0) & (u == 0)),
        xp.maximum(peak, abs(u)),
        y,
        u,
    )


def press_keys(xp, keys, dt):
    axis, phase, held = keys
    phase, held = (phase + (held >= 1)) % 4, xp.where(held >= 1, F(0), held)
    goal, reach = xp.asarray(GOALS)[phase], CHANGE_VELOCITY * dt
    moved = axis + xp.where(goal >= axis, reach, -reach)
    return xp.where(abs(goal - axis) <= reach, goal, moved), phase, held + dt


def numpy_sweep(dts, smooth_times, max_speed):
    """A few dozen dts at a time, which keeps the arrays in the cache."""
    metrics = np.empty((5, len(dts), len(smooth_times)), F)
    for first in range(0, len(dts), 40):
        dt, rows = dts[first : first + 40, np.newaxis], metrics[:, first : first + 40]
        lengths = np.rint(DURATION / dt[:, 0])
        prepared = prepare(np, smooth_times, max_speed, dt)
        run = np.zeros((6, len(dt), len(smooth_times)), F)
        keys = np.zeros_like(dt), np.zeros(dt.shape, int), np.zeros_like(dt)
        for done in range(1, int(lengths.max()) + 1):
            run = frame(np, run, keys[0], prepared, dt)
            keys = press_keys(np, keys, dt)
            if (ended := lengths == done).any():
                rows[:, ended] = [metric[ended] for metric in run[:5]]
    return metrics


def jax_sweep():
    """Scans the dts, so that no run is padded to the longest, and maps over the smooth times."""
    # One thread, as for the others. AVX has vectors as wide as AVX2's, and no fused multiply-add.
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false --xla_cpu_max_isa=AVX"
    import jax
    import jax.numpy as jnp

    def one_run(dt, smooth_time, max_speed):
        prepared = prepare(jnp, smooth_time, max_speed, dt)

        def step(_, state):
            run, keys = state
            return frame(jnp, run, keys[0], prepared, dt), press_keys(jnp, keys, dt)

        start = (F(0),) * 6, (F(0), 0, F(0))
        run, _ = jax.lax.fori_loop(0, jnp.rint(DURATION / dt).astype(int), step, start)
        return jnp.stack(run[:5])

    @jax.jit
    def sweep(dts, smooth_times, max_speed):
        runs = jax.vmap(one_run, in_axes=(None, 0, None))
        _, metrics = jax.lax.scan(
            lambda _, dt: (None, runs(dt, smooth_times, max_speed)), None, dts
        )
        return metrics.transpose(2, 0, 1)

    return lambda *arguments: np.asarray(sweep(*arguments))
