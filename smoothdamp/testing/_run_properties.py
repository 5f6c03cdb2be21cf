"""The properties that show in whole runs."""

import math
from abc import abstractmethod
from random import Random
from typing import Any

import numpy as np

from .._runs.metrics import overshoots
from .._runs.simulate import simulate
from .._runs.source import call_of
from .._runs.timing_presets import TIMING_PARAMETERS
from .._runs.trace import Trace
from ..timing import Unsteady
from ._runs import Run, arguments_of, draw_cruise, draw_run, draw_still, rounded_up, simplest_run
from ._scope import Scope, pick
from ._search import Fault, Property, describe_exception

_BATCH = 12
# For the search, and again for shrinking. Frames and not seconds, so that every machine agrees.
_FRAME_BUDGET = 150_000

Violation = tuple[str, list[int]]  # what happened, and the frame of each trace that shows it


class RunProperty(Property[Run]):
    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.frames_left = _FRAME_BUDGET

    def draw(self, random: Random) -> Run:
        return draw_run(random, self.scope)

    def applies(self, run: Run) -> bool:
        """Whether a run, however it was rounded, is still a fair test."""
        return True

    def trace_arguments(self, run: Run) -> list[dict[str, Any]]:
        """The arguments of each trace that `judge` needs."""
        return [arguments_of(run, self.scope)]

    @abstractmethod
    def judge(self, run: Run, traces: list[Trace]) -> Violation | None: ...

    def is_bad(self, run: Run) -> bool:
        return self.frames_left > 0 and self.applies(run) and self.fault(run) is not None

    def search(self, random: Random) -> Run | None:
        return next(filter(self.is_bad, (self.draw(random) for _ in range(_BATCH))), None)

    def shrink(self, case: Run) -> Run:
        self.frames_left = _FRAME_BUDGET
        return simplest_run(case, self.scope, self.is_bad)

    def fault(self, case: Run) -> Fault | None:
        traces, calls = [], []
        for arguments in self.trace_arguments(case):
            arguments |= {"smoother": self.scope.smoother, "precision": self.scope.precision}
            call = call_of(arguments)
            try:
                trace = simulate(**arguments)
            except Exception as error:
                return Fault(describe_exception(error), [call])
            self.frames_left -= len(trace)
            if not (finite := np.isfinite([trace.end_position, trace.end_velocity])).all():
                i = int(finite.all(axis=0).argmin())
                state = f"position {trace.end_position[i]:g} and velocity {trace.end_velocity[i]:g}"
                return Fault(f"frame {i} gave {state}", [f"{call}.inspect({i})"])
            traces.append(trace)
            calls.append(call)

        if (violation := self.judge(case, traces)) is None:
            return None
        happened, frames = violation
        calls *= len(frames) // len(calls)
        return Fault(happened, [f"{c}.inspect({i})" for c, i in zip(calls, frames, strict=True)])

    def stall_distance(self, run: Run) -> float:
        """How far from a still target a frame's move can be too small to change the position."""
        one_step = self.scope.rounding(run.position, run.position + run.distance)
        return float(one_step * (1 + run.smooth_time * run.fps / 4))


def _moves(trace: Trace) -> Any:
    return trace.end_position.astype(float) - trace.position


class NoOvershoot(RunProperty):
    failure = "overshoots"
    expected = "every step ends between the position and the target"

    def is_bad(self, run: Run) -> bool:
        # A step that lands on a moving target to the last bit, by luck, slips past any guard that
        # looks for a crossing. Counting that would leave the verdict to the seed.
        nudged = run._replace(speed=run.speed * 0.999)
        return super().is_bad(run) and self.fault(nudged) is not None

    def judge(self, run: Run, traces: list[Trace]) -> Violation | None:
        (trace,) = traces
        outside = np.abs(overshoots(0, trace.distance, _moves(trace)))
        excess = outside - self.scope.allowed(self.scope.rounding(trace.position, trace.target))
        if excess[i := int(excess.argmax())] <= 0:
            return None
        return (
            f"frame {i} went from {trace.position[i]:.7g} to {trace.end_position[i]:.7g} with the "
            f"target at {trace.target[i]:.7g}, which is {outside[i]:.3g} outside"
        ), [i]


class Converges(RunProperty):
    failure = "does not converge"
    expected = "it reaches a still target, and stays there"

    def draw(self, random: Random) -> Run:
        return draw_still(random, self.scope)

    def trace_arguments(self, run: Run) -> list[dict[str, Any]]:
        # Long frames slow down both the approach and the cruise at the limit.
        pace = run.smooth_time + 1 / run.fps
        cruise = abs(run.distance) / (run.max_speed * run.smooth_time)
        return [arguments_of(run, self.scope) | {"duration": rounded_up(pace * (20 + 2 * cruise))}]

    def judge(self, run: Run, traces: list[Trace]) -> Violation | None:
        (trace,) = traces
        settled = len(trace) * 9 // 10
        i = settled + int(np.abs(trace.gap[settled:]).argmax())
        allowed = self.scope.allowed(1e-4 * abs(run.distance) + self.stall_distance(run))
        if abs(trace.gap[i]) <= allowed:
            return None
        return (
            f"after {trace.end_time[i]:.3g} s it is at {trace.end_position[i]:.7g}, "
            f"{abs(trace.gap[i]):.3g} from the target (allowed: {allowed:.2g})"
        ), [i]


class RespectsMaxSpeed(RunProperty):
    failure = "breaks the speed limit"
    expected = "from rest, no frame moves farther than max_speed * dt"

    def judge(self, run: Run, traces: list[Trace]) -> Violation | None:
        (trace,) = traces
        speeds = np.abs(_moves(trace)) * run.fps
        places = trace.position, trace.target, trace.previous_target
        rounding = self.scope.rounding(*places) * run.fps / run.max_speed
        # The velocity's own rounding adds up over a smooth time.
        rounding += self.scope.epsilon * (8 + run.smooth_time * run.fps)
        excess = speeds / run.max_speed - 1 - self.scope.allowed(rounding)
        if excess[i := int(excess.argmax())] <= 0:
            return None
        return (
            f"frame {i} went from {trace.position[i]:.7g} to {trace.end_position[i]:.7g}, "
            f"a speed of {speeds[i]:.6g} with a limit of {run.max_speed:g}"
        ), [i]


class FrameRateIndependent(RunProperty):
    failure = "depends on the frame rate"
    expected = "the response to a still target is the same at every rate"

    def draw(self, random: Random) -> Run:
        low, high = self.scope.ranges.fps
        slow = pick(random, (low, math.sqrt(low * high)))
        return draw_still(random, self.scope)._replace(fps=slow)

    def applies(self, run: Run) -> bool:
        return run.fps <= math.sqrt(math.prod(self.scope.ranges.fps))

    def matching_frames(self, run: Run) -> tuple[int, int]:
        """Frame counts at the run's rate and at a high one in the scope that take equally long."""
        ratio = self.scope.ranges.fps[1] / run.fps + 1e-9
        slow = math.ceil(1 / (ratio - 1))
        return slow, math.floor(slow * ratio)

    def trace_arguments(self, run: Run) -> list[dict[str, Any]]:
        slow, fast = self.matching_frames(run)
        seconds = 5 * run.smooth_time + abs(run.distance) / run.max_speed + 2 * slow / run.fps
        arguments = arguments_of(run, self.scope) | {"duration": rounded_up(seconds)}
        return [arguments, arguments | {"dt": 1 / (run.fps * fast / slow)}]

    def judge(self, run: Run, traces: list[Trace]) -> Violation | None:
        slow, fast = self.matching_frames(run)
        matches = np.arange(1, min(len(traces[0]) // slow, len(traces[1]) // fast) + 1)
        one = traces[0].end_position[matches * slow - 1].astype(float)
        other = traces[1].end_position[matches * fast - 1]
        fractions = np.abs((one - other) / run.distance)
        high = run.fps * fast / slow
        stalled = self.stall_distance(run._replace(fps=high)) / abs(run.distance)
        allowed = self.scope.allowed(0.01 + stalled)
        if fractions[i := int(fractions.argmax())] <= allowed:
            return None
        return (
            f"after {(i + 1) * slow / run.fps:.3g} s it is at {one[i]:.6g} at {run.fps:g} fps and "
            f"{other[i]:.6g} at {high:g} fps, {fractions[i]:.2%} of the distance apart "
            f"(allowed: {allowed:.2%})"
        ), [(i + 1) * slow - 1, (i + 1) * fast - 1]


class TracksWithoutJitter(RunProperty):
    failure = "jitters"
    expected = "behind a steadily moving target, the gap stays constant under unsteady frames"

    _WATCHED = 60  # frames, at the end of the run

    def draw(self, random: Random) -> Run:
        return draw_cruise(random, self.scope)

    def applies(self, run: Run) -> bool:
        lag = abs(run.speed) * (run.smooth_time + 1 / run.fps)
        return 2 * abs(run.speed) <= run.max_speed and 4 * lag <= (
            self.scope.ranges.period or math.inf
        )

    def trace_arguments(self, run: Run) -> list[dict[str, Any]]:
        spread = TIMING_PARAMETERS["spread"].default
        timing = Unsteady(*(float(f"{(1 + side * spread) / run.fps:.2g}") for side in (-1, 1)))
        duration = rounded_up(20 * run.smooth_time + (20 + self._WATCHED) / run.fps)
        return [arguments_of(run, self.scope) | {"dt": timing, "duration": duration}]

    def judge(self, run: Run, traces: list[Trace]) -> Violation | None:
        (trace,) = traces
        first = len(trace) - self._WATCHED
        gaps = trace.gap[first:].astype(float)
        # Rounding errors wander, for about a smooth time.
        rounding = self.scope.rounding(run.position, trace.target[-1])
        rounding *= 1 + math.sqrt(run.smooth_time * run.fps) / 2
        allowed = self.scope.allowed(1e-3 * abs(run.speed) / run.fps + rounding)
        gap_range = np.ptp(gaps)  # stricter than the zigzag of a sweep, which ignores a slow drift
        if gap_range <= allowed:
            return None
        i, j = sorted((first + int(gaps.argmin()), first + int(gaps.argmax())))
        return (
            f"the gap is {trace.gap[i]:.6g} in frame {i} and {trace.gap[j]:.6g} in frame {j}, "
            f"a shake of {gap_range:.3g} (allowed: {allowed:.2g})"
        ), [i, j]
