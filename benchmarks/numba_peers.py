"""What a Python user could write with Numba: first the obvious loops, then the fastest we found."""

import numpy as np
from numba import njit

F = np.float32
ZERO, ONE, TWO = F(0), F(1), F(2)
SPEED, DURATION, CHANGE_VELOCITY, PHASE_LENGTH = F(2), F(4), F(3), F(1)
GOALS = (ONE, ZERO, -ONE, ZERO)

compiled = njit(error_model="numpy")
inlined = njit(error_model="numpy", inline="always")


@inlined
def decay(omega, dt):
    k = omega * dt
    return ONE / (ONE + k + F(0.48) * k * k + F(0.235) * k * k * k)


@inlined
def unity(x, g, v, smooth_time, max_speed, dt):
    smooth_time = max(F(0.0001), smooth_time)
    omega = TWO / smooth_time
    e = decay(omega, dt)
    limit = max_speed * smooth_time
    d = min(max(x - g, -limit), limit)
    j = (v + omega * d) * dt
    u = (v - omega * j) * e
    y = (x - d) + (d + j) * e
    if (g - x > ZERO) == (y > g):
        return g, (g - g) / dt
    return y, u


@inlined
def press_keys(axis, phase, held, dt):
    if not held < PHASE_LENGTH:
        phase, held = (phase + 1) % 4, ZERO
    goal, reach = GOALS[phase], CHANGE_VELOCITY * dt
    if abs(goal - axis) <= reach:
        return goal, phase, held + dt
    return axis + (reach if goal >= axis else -reach), phase, held + dt


@inlined
def tally(totals, x, g, v, y, u):
    up, down, stops, peak = totals
    return (
        up + max(y - max(x, g), ZERO),
        down + max(min(x, g) - y, ZERO),
        stops + (ONE if v != ZERO and u == ZERO else ZERO),
        max(peak, abs(u)),
    )


@compiled
def plain_sweep(dts, smooth_times, max_speed):
    """One run after another. Returns the five default metrics, by dt and smooth time."""
    metrics = np.empty((5, len(dts), len(smooth_times)), F)
    for i, dt in enumerate(dts):
        for k, smooth_time in enumerate(smooth_times):
            x = v = axis = held = ZERO
            phase = 0
            totals = (ZERO, ZERO, ZERO, ZERO)
            for _ in range(int(np.rint(DURATION / dt))):
                g = x + axis * SPEED
                y, u = unity(x, g, v, smooth_time, max_speed, dt)
                totals = tally(totals, x, g, v, y, u)
                x, v = y, u
                axis, phase, held = press_keys(axis, phase, held, dt)
            metrics[:, i, k] = (*totals, x)
    return metrics
