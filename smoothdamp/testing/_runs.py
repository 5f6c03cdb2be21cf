"""A whole run from rest as a few plain numbers, and the call to `simulate` that plays it."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .._base.space import ROTATION
from .._runs.simulate import simulate
from .._runs.source import call_of
from ..inputs import KeyCycle, Samples
from ..timing import Hitch, Timing, Unsteady
from ._geometry import Array, Geometry
from ._motion import Motion
from ._scope import Scope, within

# What the target does, in the words of a report.
STILL = "a still target"
CRUISE = "a moving target"
STOP = "a target that stops"
KEYS = "a target that turns back"
RELATIVE = "relative keys"


class Run(NamedTuple):
    kind: str
    smooth_time: float
    max_speed: float
    fps: float
    position: Any
    heading: Any
    distance: float = 0.0  # to a still target
    speed: float = 0.0
    press: float = 0.0  # seconds for which the target moves one way
    neutral: float = 0.0  # and then rests
    hitch: float = 0.0  # the length of one
    # A check sets these from the rest:
    duration: float = 0.0
    first_hitch: float = 0.0
    spread: float = 0.0  # the share by which frames vary either way

    @property
    def run_count(self) -> int:
        return 1

    def take(self, runs: int) -> "Run":
        return self

    def pace(self, scope: Scope) -> float:
        """The seconds in which it may close all but 1/e of a gap. Long frames slow it down."""
        return scope.slowness * self.smooth_time + 1 / self.fps

    def lasting(self, seconds: float) -> "Run":
        """This run with at least that duration, and long enough to meet its hitch."""
        if not self.hitch:
            return self._replace(duration=rounded_up(seconds))
        first = rounded_up(max(self.first_hitch or self.smooth_time, 1))
        seconds = max(seconds, first + self.hitch + 5 / self.fps)
        return self._replace(duration=rounded_up(seconds), first_hitch=first)

    def with_whole_response(self, scope: Scope) -> "Run":
        """Long enough to see the response, or every change of key."""
        return self.lasting(5 * self.pace(scope) + 3 * self.press + 2 * self.neutral)

    def arguments(self, scope: Scope) -> dict[str, Any]:
        """For `simulate`, but for the smoother and its precision."""
        start = {"position": np.asarray(self.position).tolist()}
        start |= {"smooth_time": self.smooth_time} if scope.smoother.has_smooth_time else {}
        rest = {"max_speed": self.max_speed, "dt": self._timing(), "duration": self.duration}
        return self._steering(scope.geometry) | start | rest | scope.geometry.run_options

    def _timing(self) -> float | Timing:
        if self.hitch:
            return Hitch(1 / self.fps, self.first_hitch, self.hitch)
        if self.spread:
            ends = ((1 + side * self.spread) / self.fps for side in (-1, 1))
            return Unsteady(*(float(f"{end:.2g}") for end in ends))
        return 1 / self.fps

    def _steering(self, geometry: Geometry) -> dict[str, Any]:
        if self.kind in (KEYS, RELATIVE) and takes_keys(geometry):
            return {
                "input": KeyCycle(self.press, self.press, self.neutral),
                "targeting": "relative" if self.kind == RELATIVE else "absolute",
                "speed": math.copysign(self.speed, self.heading),
            }
        if self.kind == STILL and not geometry.space.shape:
            return {"target": _tidy(geometry.moved(self.position, self.heading, self.distance))}
        legs = self._legs()
        times = _tidy(np.cumsum([0, *(seconds for seconds, _ in legs)]))
        travel = self.speed * np.cumsum([0, *(seconds * way for seconds, way in legs)])
        distances = _tidy(self.distance + travel)
        if self.speed and (geometry.space == ROTATION or geometry.wraps_itself):
            return {"target": _Turning(geometry, self.position, self.heading, times, distances)}
        path = geometry.moved(self.position, self.heading, distances)
        return {"target": Samples(times, _tidy(path))}

    def _legs(self) -> list[tuple[float, int]]:
        """The target's path: seconds, and forward (1), back (-1) or at rest (0) for that long."""
        outlasting = 2 * self.duration  # since the last frame may end after the duration
        if self.kind in (STILL, CRUISE):
            return [(outlasting, 1)]
        there_and_back = [(self.press, 1), (self.neutral, 0), (self.press, -1), (self.neutral, 0)]
        legs = [*there_and_back * (self.kind == KEYS), (self.press, 1), (outlasting, 0)]
        return [leg for leg in legs if leg[0]]

    def _call_arguments(self, scope: Scope) -> dict[str, Any]:
        smoother = scope.smoother.source
        return self.arguments(scope) | {"smoother": smoother, "precision": scope.precision}

    def play(self, scope: Scope) -> Motion:
        trace = simulate(**self._call_arguments(scope))
        return Motion(*(getattr(trace, name)[np.newaxis].astype(float) for name in Motion._fields))

    def call(self, scope: Scope, frame: int | None) -> str:
        return call_of(self._call_arguments(scope)) + f".inspect({frame})" * (frame is not None)

    def shortcuts(self) -> Iterator["Run"]:
        if np.shape(self.position) == (4,):  # only a quaternion needs this
            yield self._replace(position=np.array([0.0, 0, 0, 1]))

    def stays_within(self, scope: Scope, original: "Run") -> bool:
        """Whether rounding has left it a fair relative of the original."""
        geometry, scale = scope.geometry, scope.ranges.scale
        is_unit = geometry.space != ROTATION or abs(geometry.length(self.position) - 1) < 2e-7
        farthest = min(max(original.distance, scale), 11 * self.max_speed * self.smooth_time)
        return bool(
            scope.covers(self.smooth_time, self.max_speed, self.hitch or 1 / self.fps)
            and within(self.fps, scope.ranges.fps)
            and (is_unit and np.array_equal(geometry.wrapped(self.position), self.position))
            and geometry.distance(geometry.origin, self.position) <= scale * (1 + 1e-9)
            and np.any(self.heading)
            and min(self.distance, self.speed, self.neutral, self.hitch) >= 0
            and (self.distance > 0 or self.speed > 0)
            and self.distance <= min(farthest, scope.farthest)
            and within(self.speed, (min(scope.speed[0], original.speed), scope.speed[1]))
            and max(self.press, self.neutral) <= 1
        )

    def settings(self, scope: Scope) -> dict[str, Any]:
        """The values tried."""
        return {n: getattr(self, n) for n in ("smooth_time", "max_speed", "speed", "fps", "hitch")}

    def describe(self) -> str:
        return self.kind


def takes_keys(geometry: Geometry) -> bool:
    """Keys steer a single number, which they do not keep within a turn."""
    return not (geometry.space.shape or geometry.wraps_itself)


def rounded_up(value: float) -> float:
    """To two digits."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / unit - 1e-9) * unit:.2g}")


def _tidy(values: Array) -> Any:
    """As plain numbers, without the noise that adding leaves in the last digits."""
    numbers = [float(f"{number:.15g}") for number in values.ravel()]
    return np.reshape(numbers, values.shape).tolist()


class _Turning:
    """A target that wraps or turns many times, unlike samples. Its name is its source."""

    def __init__(
        self, geometry: Geometry, start: Any, heading: Any, times: Any, distances: Any
    ) -> None:
        self._geometry, self._start, self._times = geometry, np.asarray(start).tolist(), times
        if geometry.wraps_itself:
            self._angles = _tidy(geometry.along(heading, distances))
            formula = f"({self._start} + np.interp(t, {times}, {self._angles})) % {geometry.turn}"
        else:
            self._angles = (np.radians(distances) / 2).tolist()
            self._half_turn = _tidy(geometry.moved(start, heading, 180).round(15))
            angle = f"a := np.interp(t, {times}, {self._angles})"
            formula = (
                f"np.outer(np.cos({angle}), {self._start}) + np.outer(np.sin(a), {self._half_turn})"
            )
        self.__name__ = f"lambda t: {formula}"

    def __call__(self, time: Array) -> Any:
        angle = np.interp(time, self._times, self._angles)
        if self._geometry.wraps_itself:
            return (self._start + angle) % self._geometry.turn
        return np.outer(np.cos(angle), self._start) + np.outer(np.sin(angle), self._half_turn)
