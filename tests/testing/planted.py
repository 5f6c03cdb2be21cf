"""Smoothers as users write them: sound ones, and ports with one mistake each."""

import math


def port(mistake=None, number=lambda value: value):
    """A critically damped spring with a speed limit and a guard that treats both sides alike."""

    def smooth(current, target, velocity, smooth_time, max_speed, dt):
        x, goal, v, dt = map(number, (current, target, velocity, dt))
        if dt == 0 and mistake in PAUSES:
            return PAUSES[mistake](x, goal, v)
        dt = FRAME_TIMES.get(mistake, lambda dt: dt)(dt)
        omega = 2 / number(smooth_time)
        k = omega * dt
        decay = 1 / (1 + k) if mistake == "first-order decay" else math.exp(-k)
        reach = REACHES.get(mistake, lambda s, t: s * t)(number(max_speed), number(smooth_time))
        offset = min(x - goal, reach)
        if mistake != "one-sided clamp":
            offset = max(offset, -reach)
        anchor = goal if mistake == "clamped offset from the real target" else x - offset
        push = (v + omega * offset) * dt
        y, u = anchor + (offset + push) * decay, (v - omega * push) * decay
        if GUARDS.get(mistake, lambda x, y, g: (g - x) * (y - g) > 0)(x, y, goal):
            y, u = goal, 0
        return ENDINGS.get(mistake, lambda y, u, **_: (y, u))(
            y=y, u=u, x=x, v=v, goal=goal, dt=dt, limited=abs(x - goal) > reach
        )

    return smooth


PAUSES = {
    "a pause drops the velocity": lambda x, goal, v: (x, 0),
    "a pause snaps to the target": lambda x, goal, v: (goal, v),
}
FRAME_TIMES = {
    "hard-coded 1/60": lambda dt: 1 / 60,
    "dt capped at 1/30": lambda dt: min(dt, 1 / 30),
    "dt in whole milliseconds": lambda dt: int(dt * 1000) / 1000,
}
REACHES = {
    "limit ignored": lambda speed, time: math.inf,
    "limit not times the smooth time": lambda speed, time: speed,
    "limit 2% high": lambda speed, time: 1.02 * speed * time,
}
GUARDS = {
    "guard only upward": lambda x, y, g: x < g < y,
    "guard inclusive on one side": lambda x, y, g: x < g <= y or y < g < x,
    "guard from Unity": lambda x, y, g: (g > x) == (y > g),
}
ENDINGS = {
    "guard divides by dt": lambda y, u, goal, dt, **_: (y, (y - goal) / dt if y == goal else u),
    "velocity never updated": lambda y, v, **_: (y, v),
    "stops short under a limit": lambda y, u, x, limited, **_: (x, 0) if limited else (y, u),
    "dead zone": lambda y, u, x, goal, **_: (x, 0) if abs(goal - x) < 0.01 else (y, u),
    "snap without abs": lambda y, u, goal, **_: (goal, 0) if 0 < goal - y < 1e-4 else (y, u),
}


def decay(current, target, velocity, smooth_time, max_speed, dt):
    """In doubles, with neither momentum nor a limit."""
    share = 1 - math.exp(-float(dt) / float(smooth_time))
    return float(current) * (1 - share) + float(target) * share, 0.0


def unclamped_lerp(current, target, velocity, smooth_time, max_speed, dt):
    return current + (target - current) * dt / smooth_time, 0


def move_towards(current, target, velocity, smooth_time, max_speed, dt):
    reach = min(max_speed, 1000 / smooth_time) * dt
    return current + max(-reach, min(reach, target - current)), 0


def ramp(current, target, velocity, smooth_time, max_speed, dt, previous_target, at_sixty=False):
    """A first-order lag, solved for a target that moves in a straight line."""
    if dt == 0:
        return current, velocity
    k = float(dt) / float(smooth_time)
    travel = (target - previous_target) * (dt * 60 if at_sixty else 1)
    return target + (current - previous_target) * math.exp(-k) + travel * math.expm1(-k) / k, 0


def ramp_at_sixty(current, target, velocity, smooth_time, max_speed, dt, previous_target):
    return ramp(
        current, target, velocity, smooth_time, max_speed, dt, previous_target, at_sixty=True
    )


SPRING = ["symmetric", "converges", "survives_pause", "respects_max_speed"]
DECAY = ["symmetric", "no_overshoot", "converges", "survives_pause"]

# Each with the properties that it has.
SOUND = {
    "spring": (port(), [*SPRING, "frame_rate_independent"]),
    "spring in doubles": (port(number=float), [*SPRING, "frame_rate_independent"]),
    "decay": (decay, [*DECAY, "frame_rate_independent"]),
    "move_towards": (move_towards, [*DECAY, "respects_max_speed", "frame_rate_independent"]),
    "ramp": (ramp, ["symmetric", "converges", "survives_pause", "tracks_without_jitter"]),
}

_CAUGHT_BY = {
    "symmetric": ["one-sided clamp", "snap without abs", *GUARDS],
    "converges": ["velocity never updated", "stops short under a limit", "dead zone"],
    "survives_pause": ["guard divides by dt", *PAUSES],
    "respects_max_speed": ["clamped offset from the real target", *REACHES],
    "frame_rate_independent": ["first-order decay", *FRAME_TIMES],
}
# Each with the check that must catch it.
MISTAKES = {name: (port(name), check) for check, names in _CAUGHT_BY.items() for name in names} | {
    "unclamped lerp": (unclamped_lerp, "no_overshoot"),
    "target's speed from 60 fps": (ramp_at_sixty, "tracks_without_jitter"),
}
