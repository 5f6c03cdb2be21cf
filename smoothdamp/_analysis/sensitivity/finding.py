"""What the runs show of one smoother, in figures and in words."""

import dataclasses
import functools
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..._runs.source import changed, source_of
from ..._smoothers.smoother import Smoother
from ...timing import Recorded
from .causes import Explanation, explain
from .study import Study
from .timings import Frames, time_to_show
from .units import Units

if TYPE_CHECKING:
    import xarray as xr

_NEGLIGIBLE = 1e-3  # seconds of travel at the follower's top speed


class Case(NamedTuple):
    """The run in which a figure is at its worst."""

    value: float
    motion: str
    frames: Frames
    seed: int


@dataclasses.dataclass(frozen=True)
class Finding:
    name: str
    smoother: Smoother
    study: Study
    runs: "xr.Dataset"  # its own, along motion, dt and seed

    @functools.cached_property
    def moved(self) -> bool:
        return bool((self.runs.peak_screen_speed != 0).any())

    def values(self, figure: str) -> np.ndarray:
        """By motion, timing and seed. A run that met NaN is infinitely bad."""
        values = self.runs[figure].transpose("motion", "dt", "seed").values
        if not self.moved:  # it would seem perfect
            return np.full_like(values, np.nan)
        return np.where(np.isnan(values), np.inf, values)

    def worst(self, figure: str) -> Case:
        values = self.values(figure)
        motion, timing, seed = at = np.unravel_index(values.argmax(), values.shape)
        study = self.study
        motion_name = list(study.motions)[motion]
        return Case(float(values[at]), motion_name, study.timings[timing], study.seeds[int(seed)])

    @functools.cached_property
    def verdict(self) -> str:
        if not self.moved:
            return "never moved"
        case = self.worst("deviation")
        if math.isinf(case.value):
            return "breaks down"
        top_speed = float(self.runs.peak_screen_speed.sel(motion=case.motion).min())
        return "insensitive" if case.value <= _NEGLIGIBLE * top_speed else "sensitive"

    @functools.cached_property
    def explanation(self) -> Explanation | None:
        if self.verdict != "sensitive":
            return None
        case = self.worst("deviation")
        trace = self.study.play(self.smoother.source, case.motion, case.frames.dt, case.seed)
        return explain(self.smoother, self.study, trace, case.value)

    def where(self, case: Case) -> str:
        return f"{self.study.motions[case.motion].words}, {case.frames.words}"

    def sentence(self, units: Units) -> str:
        deviation, shake = self.worst("deviation"), self.worst("peak_shake")
        if self.verdict == "never moved":
            return f"{self.name} never moved, so nothing could be measured."
        if self.verdict == "breaks down":
            return f"{self.name} reaches NaN or infinity {self.where(deviation)}."
        degree = "hardly depends" if self.verdict == "insensitive" else "depends"
        text = (
            f"{self.name} {degree} on frame timing. At worst it is {units(deviation.value)} from "
            f"where it would be at {self.study.top_fps:g} fps: {self.where(deviation)}."
        )
        if self.verdict == "insensitive":
            return text
        place = "there too" if self.where(shake) == self.where(deviation) else self.where(shake)
        return f"{text} Its worst jump in one frame is {units(shake.value)}, {place}."

    def details(self, units: Units) -> dict[str, str]:
        """The cause and the cure, as far as they are known."""
        if not (found := self.explanation):
            return {}
        sentences = {"Cause": found.evidence, "Cure": found.cure}
        return {title: text.in_units(units) for title, text in sentences.items() if text}

    @property
    def notes(self) -> list[str]:
        notes, duration = list(self.smoother.notes), self.study.scene["duration"]
        for frames in self.study.timings:
            if (needed := time_to_show(frames.dt)) > duration * (1 + 1e-9):
                notes.append(
                    f"The runs last {duration:.4g} s, and it takes {needed:.4g} s to play all of "
                    f"{frames.kind}."
                )
        return list(dict.fromkeys(notes))

    def call(self, figure: str = "deviation") -> str:
        """The call to `simulate` that plays the worst run."""
        case = self.worst(figure)
        run = self.study.run_settings(case.motion, case.frames.dt, case.seed)
        settings = changed({name: v for name, v in run.items() if v is not None and v is not False})
        if not self.smoother.has_smooth_time:
            settings.pop("smooth_time", None)
        given = (f"{name}={_code(name, v)}" for name, v in settings.items())
        return f"sd.simulate({', '.join([_code('smoother', self.smoother.source), *given])})"


def _code(name: str, value: Any) -> str:
    """Source for a value, or a name that stands for it if it cannot be written out."""
    if isinstance(value, Recorded) and value.source:
        return f"sd.read_frame_times({value.source.path!r})"
    code = source_of(name, value)
    return f"your_{name}" if "<" in code and not code.startswith("sd.load_smoother(") else code
