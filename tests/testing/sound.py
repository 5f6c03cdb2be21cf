"""Sound smoothers for each space, which test_mutants.py breaks in one place at a time."""

import math

import numpy as np


def scalar(current, target, velocity, smooth_time, max_speed, dt):
    """`gems`."""
    omega = 2 / smooth_time
    k = omega * dt
    decay = 1 / (1 + k + 0.48 * k * k + 0.235 * k * k * k)
    reach = max_speed * smooth_time
    offset = min(max(current - target, -reach), reach)
    push = (velocity + omega * offset) * dt
    return current - offset + (offset + push) * decay, (velocity - omega * push) * decay


def angle(current, target, smooth_time, dt):
    """`exponential`, which finds the short way by itself and keeps its angle from 0 to 360."""
    ahead = (float(target) - float(current)) % 360
    if ahead > 180:
        ahead = ahead - 360
    return (float(current) + ahead * (1 - math.exp(-dt / smooth_time))) % 360


def vector(current, target, velocity, smooth_time, max_speed, dt):
    """`unity_6_3`."""
    omega = 2 / max(smooth_time, 0.0001)
    k = omega * dt
    decay = 1 / (1 + k + 0.48 * k * k + 0.235 * k * k * k)
    reach = max_speed * max(smooth_time, 0.0001)
    offset = current - target
    length = math.sqrt(offset.dot(offset))
    if length > reach:
        offset = offset / length * reach
    push = (velocity + omega * offset) * dt
    end = current - offset + (offset + push) * decay
    if (target - current).dot(end - target) > 0:
        return target, np.zeros_like(velocity)
    return end, (velocity - omega * push) * decay


def slerp(current, target, smooth_time, dt, short_arc=True):
    """`exponential` for quaternions."""
    x, g = (q / np.linalg.norm(q) for q in (current.astype(float), target.astype(float)))
    if short_arc and x.dot(g) < 0:
        g = -g
    sideways = g - x * x.dot(g)
    sine = np.linalg.norm(sideways)
    turn = math.atan2(sine, x.dot(g)) * -math.expm1(-dt / smooth_time)
    return x * math.cos(turn) + sideways * (math.sin(turn) / sine) if sine > 1e-12 else x


class Follow:
    """Has state, and no smooth time. Two lags in a row, which may be of any shape."""

    def __init__(self, position, rate=8.0):
        self.middle = self.position = position
        self.rate = rate

    def step(self, target, dt):
        k, inner = self.rate * float(dt), self.middle - target
        self.position = target + (self.position - target + inner * k) * math.exp(-k)
        self.middle = target + inner * math.exp(-k)
        return self.position


_SPRING = ["symmetric", "converges", "survives_pause", "frame_rate_independent"]

# Each with its space, and the properties that it has.
SOUND = {
    scalar: ({}, [*_SPRING, "respects_max_speed"]),
    angle: ({"period": 360, "nearest_turn": False}, [*_SPRING, "no_overshoot"]),
    vector: ({"components": 3}, [*_SPRING, "respects_max_speed"]),
}
