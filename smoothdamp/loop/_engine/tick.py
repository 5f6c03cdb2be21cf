"""What a part sees during one update, and what is kept of it."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

from ...timed import Timed


class Read(NamedTuple):
    """A part took the value of `source`, which held at `time`."""

    source: str
    time: float


class Update(NamedTuple):
    """One call of one part. Times are by the game's clock."""

    frame: int
    substep: int | None  # counted from 0 in each frame; None outside the fixed step
    row: int  # its place in the update order
    part: str
    start: float  # of the frame, or of the fixed step
    end: float
    before: float  # the timestamp of the part's own value
    after: float
    reads: tuple[Read, ...]
    overrides: tuple[str, ...]  # their reasons


@dataclasses.dataclass(frozen=True, slots=True)
class Tick:
    """What a `Component`'s update is given.

    Attributes
    ----------
    value : Timed
        What this component last returned, or its initial value.
    start, end, dt : float
        The span to cover: the frame, or inside `FixedStep` the step.
    unscaled_dt : float
        `dt` without the clock's time scale.
    state : dict
        Yours, for anything else that must last from one update to the next. Each run has its own.
    """

    value: Timed
    start: float
    end: float
    dt: float
    unscaled_dt: float
    state: dict[str, Any]
    _fixed: bool = dataclasses.field(repr=False)
    _fixed_dt: float = dataclasses.field(repr=False)
    _duration: float = dataclasses.field(repr=False)
    _history: Callable[[str], list[Timed]] = dataclasses.field(repr=False)
    _reads: list[Read] = dataclasses.field(repr=False, default_factory=list)

    def read(self, name: str) -> Timed:
        """The newest value of the part with this name. The loop records the read."""
        return self._record(name, self._history(name)[-1])

    def _record(self, name: str, sample: Timed) -> Timed:
        self._reads.append(Read(name, sample.time))
        return sample
