"""What a Python user could write with Numba: first the obvious loops, then the fastest we found."""

import numpy as np
from numba import njit

F, U32, U64 = np.float32, np.uint32, np.uint64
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


@compiled
def plain_seeds(seeds, low, high, smooth_time, max_speed):
    """One run after another under unsteady frames, with the core's own random numbers."""
    metrics = np.empty((5, len(seeds)), F)
    scrambled = np.array([U32(scramble(U64(frame))) for frame in range(int(DURATION / low) + 2)])
    for i, seed in enumerate(seeds):
        key = scramble(scramble(U64(seed)))
        x = v = axis = held = ZERO
        phase, time = 0, 0.0
        totals = (ZERO, ZERO, ZERO, ZERO)
        for frame_key in scrambled:
            dt = F(low + (high - low) * uniform(frame_key, U32(key), U32(key >> U64(32))))
            if not time + dt / 2 < DURATION:
                break
            time += dt
            g = x + axis * SPEED
            y, u = unity(x, g, v, smooth_time, max_speed, dt)
            totals = tally(totals, x, g, v, y, u)
            x, v = y, u
            axis, phase, held = press_keys(axis, phase, held, dt)
        metrics[:, i] = (*totals, x)
    return metrics


@inlined
def scramble(bits):
    bits += U64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> U64(30))) * U64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> U64(27))) * U64(0x94D049BB133111EB)
    return bits ^ (bits >> U64(31))


@inlined
def uniform(frame_key, first_key, second_key):
    bits = U32((frame_key ^ first_key) * U32(0x85EBCA6B))
    bits = U32(U32((bits ^ (bits >> U32(13))) + second_key) * U32(0xC2B2AE35))
    return np.int32((bits ^ (bits >> U32(16))) >> U32(1)) * 2.0**-31


@compiled
def plain_follow(targets, smooth_time, max_speed, dt):
    positions, velocities = np.empty_like(targets), np.empty_like(targets)
    for run in range(targets.shape[0]):
        x, v = targets[run, 0], ZERO
        for frame in range(targets.shape[1]):
            x, v = unity(x, targets[run, frame], v, smooth_time, max_speed, dt)
            positions[run, frame], velocities[run, frame] = x, v
    return positions, velocities


@compiled
def plain_vector_sweep(dts, smooth_times, times, path):
    """Vector3.SmoothDamp behind a sampled path, one run after another, with no speed limit.

    Returns the stops, the peak speed and the final gap. The target is sampled once for each dt.
    """
    metrics = np.empty((3, len(dts), len(smooth_times)), F)
    for i, dt in enumerate(dts):
        ends = np.arange(1, int(np.rint(DURATION / dt)) + 1) * np.float64(dt)
        targets = np.empty((len(ends), 3), F)
        for c in range(3):
            targets[:, c] = np.interp(ends, times, path[:, c])
        for k, smooth_time in enumerate(smooth_times):
            omega = TWO / smooth_time
            e = decay(omega, dt)
            x, y, z = F(path[0, 0]), F(path[0, 1]), F(path[0, 2])
            u = v = w = stops = peak = gx = gy = gz = ZERO
            for frame in range(len(ends)):
                gx, gy, gz = targets[frame, 0], targets[frame, 1], targets[frame, 2]
                was_moving = u != ZERO or v != ZERO or w != ZERO
                next_x, u = spring(x, gx, u, omega, e, dt)
                next_y, v = spring(y, gy, v, omega, e, dt)
                next_z, w = spring(z, gz, w, omega, e, dt)
                onward = (gx - x) * (next_x - gx) + (gy - y) * (next_y - gy)
                if onward + (gz - z) * (next_z - gz) > ZERO:
                    next_x, next_y, next_z, u, v, w = gx, gy, gz, ZERO, ZERO, ZERO
                x, y, z = next_x, next_y, next_z
                stops += F(was_moving and u == ZERO and v == ZERO and w == ZERO)
                peak = max(peak, u * u + v * v + w * w)
            gap = np.sqrt((gx - x) * (gx - x) + (gy - y) * (gy - y) + (gz - z) * (gz - z))
            metrics[:, i, k] = stops, np.sqrt(peak), gap
    return metrics


@inlined
def spring(x, g, v, omega, e, dt):
    d = x - g
    j = (v + omega * d) * dt
    return (x - d) + (d + j) * e, (v - omega * j) * e


# ---- Arranged so that LLVM vectorises them ----


@inlined
def branchless_unity(x, g, v, omega, e, limit, dt, still):
    d = min(max(x - g, -limit), limit)
    j = (v + omega * d) * dt
    y = (x - d) + (d + j) * e
    overshot = (g > x) == (y > g)
    return g if overshot else y, (g - g) * still if overshot else (v - omega * j) * e


@compiled
def best_steps(x, g, v, smooth_time, max_speed, dt, positions, velocities):
    omega = TWO / smooth_time
    e, limit, still = decay(omega, dt), max_speed * smooth_time, ZERO / dt
    for i in range(len(x)):
        y, u = branchless_unity(x[i], g[i], v[i], omega, e, limit, dt, still)
        positions[i], velocities[i] = y, u
    return positions, velocities


@compiled
def best_sweep(dts, smooth_times, max_speed):
    """Runs in the inner loop, the input once for each dt, the decay once for each run."""
    runs = len(smooth_times)
    metrics = np.empty((5, len(dts), runs), F)
    floored = np.maximum(F(0.0001), smooth_times)
    omega, limit = TWO / floored, max_speed * floored
    for i, dt in enumerate(dts):
        e, still = decay(omega, dt), ZERO / dt
        # Arrays of their own, so that LLVM knows that they do not overlap.
        x, v, peak = np.zeros(runs, F), np.zeros(runs, F), np.zeros(runs, F)
        up, down, stops = np.zeros(runs, F), np.zeros(runs, F), np.zeros(runs, F)
        axis, phase, held = ZERO, 0, ZERO
        for _ in range(int(np.rint(DURATION / dt))):
            lead = axis * SPEED
            for k in range(runs):
                g = x[k] + lead
                y, u = branchless_unity(x[k], g, v[k], omega[k], e[k], limit[k], dt, still)
                up[k] += max(y - max(x[k], g), ZERO)
                down[k] += max(min(x[k], g) - y, ZERO)
                stops[k] += F((v[k] != ZERO) & (u == ZERO))
                peak[k] = max(peak[k], abs(u))
                x[k], v[k] = y, u
            axis, phase, held = press_keys(axis, phase, held, dt)
        for metric, values in enumerate((up, down, stops, peak, x)):
            metrics[metric, i] = values
    return metrics
