"""The properties that show in single steps: symmetry, and surviving a pause."""

from abc import abstractmethod
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._smoothers.step import Step
from ._search import Fault, Property, describe_exception
from ._states import State, call_for, simplest, step

Rows = NDArray[np.float64]  # a State in each row

_BATCH = 200
_CURRENT, _TARGET, _VELOCITY, _DT, _PREVIOUS = map(
    State._fields.index, ("current", "target", "velocity", "dt", "previous_target")
)
_POSITIONS = [_CURRENT, _TARGET, _PREVIOUS]


def _with(rows: Rows, column: int, values: Any) -> Rows:
    rows = rows.copy()
    rows[:, column] = values
    return rows


def _state(rows: Rows) -> State:
    return State(*rows[0].tolist())


def _words(result: Step) -> str:
    return f"position {result.position[0] + 0:.8g} and velocity {result.velocity[0] + 0:.8g}"


class StepProperty(Property[State]):
    """Judges a batch of states at once, and describes the fault of one."""

    @abstractmethod
    def broken(self, rows: Rows) -> NDArray[np.bool_]: ...

    @abstractmethod
    def describe(self, rows: Rows) -> Fault: ...

    @abstractmethod
    def first_steps(self, rows: Rows) -> list[Rows]:
        """The steps that must not raise."""

    def step(self, rows: Rows) -> Step:
        result = step(self.scope.smoother, rows, self.scope.precision, self.scope.ranges.period)
        return Step(result.position.astype(float), result.velocity.astype(float))

    def call(self, rows: Rows) -> str:
        scope = self.scope
        return call_for(scope.smoother, _state(rows), scope.precision, scope.ranges.period)

    def wrap_safe(self, rows: Rows) -> Rows:
        """Keeps the wrap of an angle, which is not the smoother's work, out of the verdict.

        It rounds differently for each sign, and takes both half turns upward. So angles go on a
        grid where it is exact, and off the half turn.
        """
        period = self.scope.ranges.period
        if period is None:
            return rows
        grid = 2.0 ** np.floor(np.log2(period)) * self.scope.epsilon
        rows = rows.copy()
        rows[:, _POSITIONS] = np.round(rows[:, _POSITIONS] / grid) * grid
        x, g, p = rows[:, _POSITIONS].T / period
        turns = np.abs([g - x, p - g, p - x])
        return rows[((turns < 1.4) & (np.abs(turns - 0.5) > 1e-3)).all(axis=0)]

    def draw(self, random: Random) -> list[State]:
        states = (self.scope.draw_state(random) for _ in range(_BATCH))
        return [state for state in states if state.dt > 0]

    def search(self, random: Random) -> State | None:
        return self.first_bad(self.wrap_safe(np.array(self.draw(random))))

    @np.errstate(all="ignore")
    def first_bad(self, rows: Rows) -> State | None:
        try:
            suspects = rows[self.broken(rows)]
        except Exception as error:
            describe_exception(error)  # raises it again, unless it is the smoother's fault
            return next(filter(self.fault, map(State._make, rows.tolist())), _state(rows))
        return _state(suspects) if len(suspects) else None

    @np.errstate(all="ignore")
    def fault(self, case: State) -> Fault | None:
        rows = np.array([case])
        latest = rows
        try:
            for latest in self.first_steps(rows):
                if not np.isfinite(result := self.step(latest)).all():
                    return Fault(f"it gave {_words(result)}", [self.call(latest)])
            return self.describe(rows) if self.broken(rows)[0] else None
        except Exception as error:
            return Fault(describe_exception(error), [self.call(latest)])

    def shrink(self, case: State) -> State:
        reach = max(self.scope.ranges.scale, abs(case.target), abs(case.previous_target))

        def is_bad(state: State) -> bool:
            return (
                self.scope.covers(state.smooth_time, state.max_speed, 1 / state.dt, state.current)
                and max(abs(state.target), abs(state.previous_target)) <= reach
                and np.array_equal(self.wrap_safe(np.array([state])), [state])
                and self.fault(state) is not None
            )

        return simplest(case, is_bad)


class Symmetric(StepProperty):
    failure = "is not symmetric"
    expected = "mirrored input gives mirrored output"

    def first_steps(self, rows: Rows) -> list[Rows]:
        mirrored = rows.copy()
        mirrored[:, [*_POSITIONS, _VELOCITY]] *= -1
        return [rows, mirrored + 0.0]

    def broken(self, rows: Rows) -> NDArray[np.bool_]:
        x, g, v, smooth_time, _, dt, _ = rows.T
        one, other = map(self.step, self.first_steps(rows))
        # Rounding treats both signs alike, so a slow velocity is held to its own last digits.
        speed = np.abs(v) + np.abs(one.velocity) + np.abs(g - x) / smooth_time
        in_position = self.scope.allowed(self.scope.rounding(x, g, v * dt))
        in_velocity = self.scope.allowed(8 * self.scope.epsilon * speed * smooth_time) / smooth_time
        mirrored = np.asarray(np.isfinite([*one, *other]).all(axis=0))
        mirrored &= np.abs(one.position + other.position) <= in_position
        mirrored &= np.abs(one.velocity + other.velocity) <= in_velocity
        return ~mirrored

    def describe(self, rows: Rows) -> Fault:
        both = self.first_steps(rows)
        one, other = (_words(self.step(side)) for side in both)
        return Fault(f"{one}, but mirrored, {other}", [self.call(side) for side in both])

    def search(self, random: Random) -> State | None:
        return super().search(random) or self.first_bad(self.wrap_safe(self.landings(random)))

    def landings(self, random: Random) -> Rows:
        """States at speed, with the target moved to where this very smoother's step ends."""
        rows = np.array(self.draw(random)[:20])
        rows = _with(rows, _TARGET, rows[:, _CURRENT] + 2 * rows[:, _VELOCITY] * rows[:, _DT])
        for _ in range(12):
            rows = _with(rows, _PREVIOUS, rows[:, _TARGET])
            try:
                ends = self.step(rows).position
            except Exception as error:
                describe_exception(error)  # as in `first_bad`
                break  # judging these states will meet it again
            rows = _with(rows, _TARGET, np.where(np.isfinite(ends), ends, rows[:, _TARGET]))
        return _with(rows, _PREVIOUS, rows[:, _TARGET])


class SurvivesPause(StepProperty):
    """A state's dt is that of the frame after the pause."""

    failure = "does not survive a pause"
    expected = "dt = 0 leaves a finite state, from which the motion goes on as before"

    def first_steps(self, rows: Rows) -> list[Rows]:
        return [_with(rows, _DT, 0), rows]

    def outcomes(self, rows: Rows) -> tuple[Step, Step, Rows]:
        """The pause, the next frame if there was none, and that frame's state if there was."""
        paused, unpaused = map(self.step, self.first_steps(rows))
        # The position is judged apart: a last bit of it could tip a guard in the next frame.
        return paused, unpaused, _with(rows, _VELOCITY, paused.velocity)

    def pause_faults(self, rows: Rows) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether the pause spoiled the state, and whether it changed the next frame."""
        x, g, v, _, _, dt, _ = rows.T
        paused, unpaused, resumed = self.outcomes(rows)
        allowed = self.scope.allowed(self.scope.rounding(x, g, v * dt))

        def same(a: Any, b: Any) -> Any:
            return np.abs(a - b) <= allowed

        # A smoother may stop on the target, and settle on one that it was about to snap to.
        arrived = same(paused.position, g) & (same(x, g) | same(unpaused.position, g))
        finite = np.isfinite([*paused, *unpaused]).all(axis=0)
        goes_on = same(self.step(resumed).position, unpaused.position)
        return ~(finite & (arrived | same(paused.position, x))), ~(arrived | goes_on)

    def broken(self, rows: Rows) -> NDArray[np.bool_]:
        spoiled, changed = self.pause_faults(rows)
        return spoiled | changed

    def describe(self, rows: Rows) -> Fault:
        paused, unpaused, resumed = self.outcomes(rows)
        calls = [self.call(_with(rows, _DT, 0))]
        if self.pause_faults(rows)[0][0]:
            return Fault(f"it moved from {rows[0, _CURRENT]:.8g} to {_words(paused)}", calls)
        return Fault(
            f"the velocity went from {rows[0, _VELOCITY]:.8g} to {paused.velocity[0]:.8g}, so the "
            f"next {rows[0, _DT]:g} s end at {self.step(resumed).position[0]:.8g} "
            f"instead of {unpaused.position[0]:.8g}",
            calls,
        )
