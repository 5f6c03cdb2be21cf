"""A run from rest as a few plain numbers: drawn, turned into arguments, and shrunk."""

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

from ..inputs import KeyCycle
from ._scope import Scope, pick, within
from ._states import complexity_of_number, rounder_numbers


class Run(NamedTuple):
    smooth_time: float
    max_speed: float
    fps: float
    position: float
    distance: float = 0.0  # to a still target
    targeting: str | None = None  # None for a still target
    speed: float = 0.0
    press: float = 0.0  # seconds for which each key is held
    neutral: float = 0.0


def rounded_up(value: float) -> float:
    """To two digits."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / unit - 1e-9) * unit:.2g}")


def _farthest(scope: Scope) -> float:
    """An angle's target stays short of the half turn, where it would change sides."""
    return 0.45 * (scope.ranges.period or math.inf)


def _start(random: Random, scope: Scope) -> Run:
    ranges = scope.ranges
    position = random.choice((0, 0, 1, -1)) * pick(random, (ranges.scale / 100, ranges.scale))
    smooth_time, fps = pick(random, ranges.smooth_time), pick(random, ranges.fps)
    return Run(smooth_time, scope.draw_limit(random), fps, position)


def draw_still(random: Random, scope: Scope) -> Run:
    """With a limit, the target is mostly far enough for it to matter, yet soon reached."""
    run = _start(random, scope)
    distance = pick(random, (scope.ranges.scale / 100, scope.ranges.scale))
    if math.isfinite(run.max_speed):
        reach = run.max_speed * run.smooth_time
        distance = random.choice((min(distance, 30 * reach), reach * pick(random, (1, 10))))
    return run._replace(distance=random.choice((1, -1)) * min(distance, _farthest(scope)))


def draw_keys(random: Random, scope: Scope) -> Run:
    """With no time between the keys, the target crosses the follower within a frame."""
    run = _start(random, scope)._replace(
        targeting=random.choice(("relative", "relative", "absolute")),
        press=pick(random, (0.2, 1.0)),
        neutral=random.choice((0.0, pick(random, (0.1, 1.0)))),
    )
    speed = min(pick(random, scope.speed), _farthest(scope))
    return run._replace(speed=random.choice((1, -1)) * speed)


def draw_cruise(random: Random, scope: Scope) -> Run:
    """The target is slow enough to keep up with."""
    run = _start(random, scope)
    fastest = min(run.max_speed / 2, _farthest(scope) / 2 / (run.smooth_time + 1 / run.fps))
    speed = min(pick(random, scope.speed), fastest)
    return run._replace(targeting="absolute", speed=random.choice((1, -1)) * speed)


def draw_run(random: Random, scope: Scope) -> Run:
    return random.choice((draw_still, draw_keys, draw_keys))(random, scope)


def arguments_of(run: Run, scope: Scope) -> dict[str, Any]:
    """For `simulate`: long enough to see the response, or every change of key."""
    arguments: dict[str, Any]
    if run.targeting is None:
        arguments = {"target": float(f"{run.position + run.distance:.15g}")}
        duration = 5 * run.smooth_time
    else:
        keys = KeyCycle(run.press, run.press, run.neutral) if run.press else 1
        arguments = {"input": keys, "targeting": run.targeting, "speed": run.speed}
        duration = 3 * run.press + 2 * run.neutral
    arguments |= {
        "position": run.position,
        "smooth_time": run.smooth_time,
        "max_speed": run.max_speed,
        "dt": 1 / run.fps,
        "duration": rounded_up(duration + 5 / run.fps),
    }
    return arguments | ({"period": scope.ranges.period} if scope.ranges.period else {})


def _simpler(run: Run) -> Iterator[Run]:
    usual = {"max_speed": [math.inf], "fps": [60.0, 30.0, 20.0]}
    for name, value in run._asdict().items():
        if name == "targeting":
            continue
        for other in sorted(
            {*rounder_numbers(value), *usual.get(name, ())}, key=complexity_of_number
        ):
            signed = other > 0 or name in ("position", "distance", "speed")
            allowed = name in ("position", "neutral") if other == 0 else signed
            if allowed and complexity_of_number(other) < complexity_of_number(value):
                change: dict[str, Any] = {name: other}
                yield run._replace(**change)


def simplest_run(run: Run, scope: Scope, is_bad: Callable[[Run], bool]) -> Run:
    """Rounds the numbers of a bad run for as long as it stays bad, and within the scope."""
    farthest = min(max(abs(run.distance), scope.ranges.scale), _farthest(scope))
    speeds = (min(scope.speed[0], abs(run.speed)), min(scope.speed[1], _farthest(scope)))

    def fits(other: Run) -> bool:
        return (
            scope.covers(other.smooth_time, other.max_speed, other.fps, other.position)
            and abs(other.distance) <= min(farthest, 31 * other.max_speed * other.smooth_time)
            and within(abs(other.speed), speeds)
            and max(other.press, other.neutral) <= 1
        )

    while better := next(filter(is_bad, filter(fits, _simpler(run))), None):
        run = better
    return run
