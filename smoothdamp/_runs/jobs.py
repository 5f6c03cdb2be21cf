"""Turns settings into calls to the core."""

import contextlib
import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base import checks
from .._base.precisions import PRECISIONS
from .._base.space import ANGLE, LINE
from .._base.structs import FOLLOWER, SCHEDULE, Doubles, Scenario
from ..inputs import Samples
from ..timing import Recorded
from .settings import TARGETINGS, Group, Setting

# Within each half, a later setting's column replaces an earlier one's: the default duration.
_SCHEDULE_SETTINGS = ("input", "target", "duration", "dt", "seed")
_FOLLOWER_SETTINGS = ("speed", "smooth_time", "max_speed", "position", "velocity", "period")

_MOST_ROWS = 1 << 15  # in either table, which keeps a thread's memory fixed
_MOST_RUNS = 1 << 19
_MOST_LANES = 64  # of any back end

Offsets = dict[str, NDArray[np.intp]]


@dataclasses.dataclass(frozen=True)
class Job:
    """A box of a sweep's grid that the core plays in one call: a group from each setting."""

    groups: dict[str, Group]

    @functools.cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(group.positions) for group in self.groups.values())

    @property
    def runs(self) -> int:
        return math.prod(self.shape)

    @functools.cached_property
    def frames(self) -> float:
        """About how many frames all its runs have together."""
        rates = 1 / self.groups["dt"].columns["mean_dt"]
        return self.runs * float(self.durations.mean() * rates.mean())

    @property
    def signal_name(self) -> str:
        return "target" if "target" in self.groups else "input"

    @property
    def signal(self) -> Group:
        return self.groups[self.signal_name]

    @property
    def durations(self) -> Doubles:
        return self.groups["duration"].columns.get("duration", self.signal.columns["duration"])

    @property
    def default_position(self) -> float:
        path = self.signal.kind
        return (
            float(path.values[0]) if isinstance(path, Samples) and "target" in self.groups else 0.0
        )

    @property
    def dtype(self) -> type[np.floating[Any]]:
        return PRECISIONS[self.groups["precision"].kind].dtype

    @property
    def calls_python(self) -> bool:
        return _is_function(self.signal.kind) or self.groups["smoother"].kind.calls_python

    # ---- For the core ----

    @contextlib.contextmanager
    def scenario(self, *, many_runs: bool) -> Iterator[Scenario]:
        smoother, precision = self.groups["smoother"].kind, self.groups["precision"].kind
        space = LINE if self.groups["period"].kind is None else ANGLE
        with smoother.scenario(space, PRECISIONS[precision], many_runs=many_runs) as scenario:
            yield self._with_timing_and_signal(scenario)

    def _with_timing_and_signal(self, scenario: Scenario) -> Scenario:
        kinds = {name: group.kind for name, group in self.groups.items()}
        timing, signal = kinds["dt"], self.signal.kind
        scenario = scenario._replace(
            targeting=TARGETINGS[kinds["targeting"]] if "input" in kinds else _core.GIVEN,
            timing=_core.STEADY if timing is float else timing._code,
        )
        if isinstance(timing, Recorded):
            scenario = scenario._replace(recorded_dt=timing.dt)
        if isinstance(signal, Samples):
            times = signal.time - signal.time[0]
            scenario = scenario._replace(sample_times=times, sample_values=signal.values)
        if _is_function(signal):
            function = functools.partial(sample_function, self.signal_name, signal, self.dtype)
            return scenario._replace(signal=_core.FUNCTION, function=function)
        return scenario._replace(signal=_core.CONSTANT if signal is float else signal._code)

    def schedules(self, offsets: Offsets | None = None) -> NDArray[np.void]:
        """Ordered by length, since the lanes of a tile all wait for the longest."""
        columns = self._spread(_SCHEDULE_SETTINGS, offsets)
        table = _table(SCHEDULE, columns)
        lengths = np.broadcast_to(columns["duration"] / columns["mean_dt"], table.shape).ravel()
        changes = np.diff(lengths)
        if (changes <= 0).all() or (changes >= 0).all():
            return table.ravel()
        return table.ravel().take(np.argsort(lengths, kind="stable"))

    def followers(self, offsets: Offsets | None = None) -> NDArray[np.void]:
        columns = self._spread(_FOLLOWER_SETTINGS, offsets)
        default = np.array(self.default_position, ndmin=columns["offset"].ndim)
        columns["target"] = columns.setdefault("position", default)
        if offsets:
            elsewhere = set(offsets) - {*_SCHEDULE_SETTINGS, *_FOLLOWER_SETTINGS}
            columns["offset"] += sum(offsets[name][0] for name in elsewhere)
        return _table(FOLLOWER, columns).ravel()

    def _spread(self, half: tuple[str, ...], offsets: Offsets | None) -> dict[str, NDArray[Any]]:
        """The columns of these settings, each along an axis of its own."""
        names = [name for name in half if name in self.groups]
        columns = {"offset": np.zeros([len(self.groups[name].positions) for name in names], int)}
        for axis, name in enumerate(names):
            shape = [1] * len(names)
            shape[axis] = len(self.groups[name].positions)
            for field, column in self.groups[name].columns.items():
                columns[field] = column.reshape((*shape, *column.shape[1:]))
            if offsets and offsets[name].any():
                columns["offset"] += offsets[name].reshape(shape)
        return columns

    # ---- Sharing out the work ----

    def split(self, most_frames: float) -> Iterator["Job"]:
        """Halves the box until each part is small enough, but never leaves lanes empty for it."""
        sizes = dict(zip(self.groups, self.shape, strict=True))
        rows, half = max(
            (math.prod(sizes.get(name, 1) for name in half), half)
            for half in (_SCHEDULE_SETTINGS, _FOLLOWER_SETTINGS)
        )
        too_long = self.frames > most_frames and (rows > _MOST_LANES or self.runs > _MOST_LANES)
        if not (too_long or rows > _MOST_ROWS or self.runs > _MOST_RUNS):
            yield self
            return
        name = max(half, key=lambda name: sizes.get(name, 1))
        unit = _MOST_LANES if sizes[name] > _MOST_LANES else 1
        middle = max(unit, sizes[name] // 2 // unit * unit)
        for part in (slice(middle), slice(middle, None)):
            yield from Job(self.groups | {name: self.groups[name].part(part)}).split(most_frames)


def plan(settings: dict[str, Setting]) -> list[Job]:
    """The jobs that cover the grid, once all that depends on two settings has been checked."""
    combinations = itertools.product(*(setting.groups for setting in settings.values()))
    jobs = [Job(dict(zip(settings, groups, strict=True))) for groups in combinations]
    for job in jobs:
        job.groups["smoother"].kind.check_limit(job.groups["max_speed"].columns["max_speed"])
        if job.dtype is np.float32:
            _check_float32_range(job)
        _check_length(job)
    return jobs


def _check_float32_range(job: Job) -> None:
    signal = job.signal
    values = {
        name: job.groups[name].columns[name]
        for name in _FOLLOWER_SETTINGS
        if name != "max_speed" and name in job.groups and job.groups[name].columns
    }
    if signal.kind is float:
        values[job.signal_name] = signal.columns["signal"]
    elif isinstance(signal.kind, Samples):
        values[job.signal_name] = signal.kind.values
    for name, numbers in values.items():
        if (largest := np.abs(numbers).max()) > checks.FLOAT32_MAX:
            raise ValueError(
                f"{name} reaches {largest:g}, and float32 ends at {checks.FLOAT32_MAX:.3g}: "
                "use smaller units, or precision='float64'"
            )
    if "period" in values and (smallest := values["period"].min()) < checks.FLOAT32_TINY:
        raise ValueError(f"period must be above 0 in float32, not {smallest:g}")


def _check_length(job: Job) -> None:
    timing, path = job.groups["dt"], job.signal.kind
    shortest, longest = float(job.durations.min()), float(job.durations.max())
    checks.number("duration", longest, checks.SECONDS)
    checks.frame_limit(longest, float(timing.columns["mean_dt"].min()))

    first = float(timing.columns["longest_first"].max())
    stored = float(job.dtype(shortest)) if timing.kind is float else shortest
    if stored <= float(job.dtype(first)) / 2:
        raise ValueError(
            f"a duration of {shortest:g} leaves a run with no frames, since dt can be {first:g}: "
            "it must be over half the first frame"
        )
    # The span is a difference of timestamps, and carries their rounding.
    if isinstance(path, Samples) and longest > path.duration + 4 * np.spacing(abs(path.time).max()):
        raise ValueError(
            f"duration must not be longer than the samples, which span {path.duration:g} s, "
            f"but it is {longest:g}"
        )


def _table(dtype: np.dtype[np.void], columns: dict[str, NDArray[Any]]) -> NDArray[np.void]:
    fields = [name for name in dtype.names or () if name in columns]
    first = np.zeros((), dtype)
    for name in fields:
        _field(first, name, columns)[...] = columns[name][(0,) * columns["offset"].ndim]
    # Most fields are the same in every row, and copying whole rows is the fastest way to fill them.
    table = first.repeat(columns["offset"].size).reshape(columns["offset"].shape)
    for name in fields:
        if columns[name].size > _field(first, name, columns).size:
            _field(table, name, columns)[...] = columns[name]
    return table


def _field(table: NDArray[Any], name: str, columns: dict[str, NDArray[Any]]) -> NDArray[Any]:
    """A timing or signal may have fewer numbers than its field has room for."""
    return table[name][..., : columns[name].shape[-1]] if table.dtype[name].shape else table[name]


def _is_function(kind: object) -> bool:
    return callable(kind) and not isinstance(kind, type)


def sample_function(
    name: str, function: Callable[[Doubles], Any], dtype: type[np.floating[Any]], times: Doubles
) -> Doubles:
    """Calls a user's input or target for the core, and checks what it returns."""
    try:
        answer = function(times.copy())
    except Exception as error:
        error.add_note(
            f"{name} was called with an array of {len(times)} times from {times.min():g} to "
            f"{times.max():g}. A function of one time can be wrapped in numpy.vectorize."
        )
        raise
    values = checks.real_array(f"what the {name} function returns", answer)
    if values.shape not in ((), times.shape):
        raise ValueError(
            f"the {name} function must return a value for each time: "
            f"it returned shape {values.shape} for {len(times)} times"
        )
    values = np.full(times.shape, values, np.float64)
    if not (finite := np.abs(values) <= np.finfo(dtype).max).all():
        at = np.argmin(finite)
        raise ValueError(
            f"the {name} function must return finite numbers that fit {dtype.__name__}, "
            f"not {values[at]} at {times[at]:g} s"
        )
    return values
