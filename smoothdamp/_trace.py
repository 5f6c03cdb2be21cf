"""The record of one run."""

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Floats = NDArray[np.floating[Any]]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """One run: a read-only array for each column, with a row for each frame.

    Attributes
    ----------
    settings
        The arguments that made it, defaults filled in: ``simulate(**trace.settings)`` repeats it.
    time, dt, input
        The frame's start, its length, and the input during it.
    position, velocity
        The state before the frame's step.
    previous_target, target
        The target before and after the frame updated it.
    distance
        ``target - position``. It mixes two moments, so look for shake in `gap`.
    end_time, end_position, end_velocity
        What is on screen after the step.
    gap
        ``target - end_position``. For an angle, both this and `distance` go the short way round.
    guard
        Whether the smoother's guard against overshoot fired.
    """

    settings: dict[str, Any]
    time: NDArray[np.float64]
    dt: Floats
    input: Floats
    position: Floats
    velocity: Floats
    previous_target: Floats
    target: Floats
    distance: Floats
    end_time: NDArray[np.float64]
    end_position: Floats
    end_velocity: Floats
    gap: Floats
    guard: NDArray[np.bool_]

    @classmethod
    def _from_core(cls, settings: dict[str, Any], columns: dict[str, NDArray[Any]]) -> "Trace":
        """The core keeps a state once; the columns before and after a step are two views of it."""
        for column in columns.values():
            column.flags.writeable = False
        for before, after, name in (
            ("time", "end_time", "time"),
            ("position", "end_position", "position"),
            ("velocity", "end_velocity", "velocity"),
            ("previous_target", "target", "target"),
        ):
            columns[before], columns[after] = columns[name][:-1], columns[name][1:]
        return cls(settings, **columns)

    def __len__(self) -> int:
        return len(self.time)

    @functools.cached_property
    def stops(self) -> NDArray[np.intp]:
        """i + 1 for each frame i that took a velocity that was not 0 to 0."""
        return np.flatnonzero((self.velocity != 0) & (self.end_velocity == 0)) + 1

    def to_dataframe(self) -> "pd.DataFrame":
        """A copy of the columns, indexed by frame."""
        import pandas as pd

        columns = {name: getattr(self, name) for name in COLUMNS}
        return pd.DataFrame(columns).rename_axis("frame")

    def __repr__(self) -> str:
        return f"<Trace of {self.settings['smoother']}: {len(self):,} frames>"


COLUMNS = tuple(field.name for field in dataclasses.fields(Trace))[1:]
