"""Which whole runs are tried: the ends of every range, and then others at random."""

import itertools
import math
from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from ._runs import CRUISE, STILL, STOP, Run
from ._scope import HITCH, Scope, pick


def draw_run(random: Random, scope: Scope, kind: str) -> Run:
    ranges = scope.ranges
    run = Run(
        kind,
        pick(random, ranges.smooth_time),
        scope.draw_limit(random),
        pick(random, ranges.fps),
        scope.draw_position(random),
        scope.geometry.draw_heading(random),
        hitch=scope.draw_hitch(random, 0.25),
    )
    if kind == STILL:
        distance = pick(random, (ranges.scale / 100, ranges.scale))
        return _toward(run, scope, distance, random.choice((0, pick(random, (1, 10)))))
    return _moving(random, run, scope, pick(random, scope.speed))


def corners(
    random: Random, scope: Scope, kind: str, cost: Callable[[Run], float | None]
) -> Iterator[Run]:
    """Runs in which each end of a range meets each end of every other, in both directions.

    The cheapest that do so are chosen, and come first. A `cost` of None rules a run out.
    """
    ranges, geometry = scope.ranges, scope.geometry
    hitches = (0.0, HITCH) if scope.hitches and HITCH * ranges.fps[0] > 1 else (0.0,)
    sizes = (ranges.scale / 100, ranges.scale) if kind == STILL else scope.speed
    spans = (ranges.smooth_time, scope.limits, ranges.fps, hitches, sizes)
    heading = geometry.draw_heading(random, oblique=True)

    candidates = []
    for ends in itertools.product(*map(dict.fromkeys, spans)):
        smooth_time, max_speed, fps, hitch, size = ends
        run = Run(kind, smooth_time, max_speed, fps, geometry.origin, heading, hitch=hitch)
        if kind == STILL:
            run = _toward(run, scope, size, 5 if size == ranges.scale else 0)
        else:
            run = _moving(random, run, scope, size)
        if (frames := cost(run)) is not None:
            candidates.append((frames, set(itertools.combinations(enumerate(ends), 2)), run))

    met: set[object] = set()
    for _, pairs, run in sorted(candidates, key=lambda candidate: candidate[0]):
        if not pairs <= met:
            met |= pairs
            run = run._replace(position=scope.draw_position(random))
            yield from (run, run._replace(heading=np.negative(heading) + 0.0))


def _toward(run: Run, scope: Scope, distance: float, reaches: float) -> Run:
    """A limit matters beyond its reach, which is the distance that it allows in a smooth time.

    The target is that many `reaches` away, unless that is 0; and never so far as to take long.
    """
    if math.isfinite(reach := run.max_speed * run.smooth_time):
        distance = reaches * reach or min(distance, 10 * reach)
    return run._replace(distance=min(distance, scope.farthest))


def _moving(random: Random, run: Run, scope: Scope, speed: float) -> Run:
    if run.kind == CRUISE:
        if "speed" not in scope.given:  # ours to choose, so choose one that it can keep up with
            speed = min(speed, run.max_speed / 2, scope.farthest / 2 / longest_lag(run, scope))
        return run._replace(speed=speed)
    press = pick(random, (0.2, 1.0))
    if run.kind == STOP:  # soon enough for a limit to let it catch up
        soon = float(f"{10 * run.max_speed * run.smooth_time / speed:.1g}")
        return run._replace(speed=speed, press=min(press, max(soon, 1 / run.fps)))
    # With no time between the keys, the target crosses the follower within a frame.
    neutral = random.choice((0.0, pick(random, (0.1, 1.0))))
    return run._replace(speed=speed, press=press, neutral=neutral)


def longest_lag(run: Run, scope: Scope) -> float:
    """The seconds by which it may trail a moving target as a frame begins."""
    return scope.lag * run.smooth_time + max(run.hitch, 1.3 / run.fps)
