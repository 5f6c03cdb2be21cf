"""The panel's controls, and the arguments of `simulate` that they stand for."""

import math
from typing import Any

import ipywidgets as widgets

from .._base import checks
from .._base.precisions import PRECISIONS
from .._runs.settings import TARGETINGS
from .._smoothers.built_in import SMOOTHERS
from ..inputs import KeyCycle
from ..timing import Hitch, Timing, Unsteady, VSync
from .presets import START

# Past this a redraw takes seconds, and a slip of the keyboard would freeze the panel.
MAX_FRAMES = 1_000_000

_TIMING_NUMBERS = {
    "steady": (),
    "unsteady": ("Spread", "Seed"),
    "hitch": ("Hitch Every", "Hitch Length"),
    "vsync": ("Missed Share", "Seed"),
}
_TIMING_ONLY = ("Spread", "Hitch Every", "Hitch Length", "Missed Share", "Seed")
_CHOICES: dict[str, dict[str, Any]] = {
    "Smoothing": SMOOTHERS,
    "Targeting": TARGETINGS,
    "Precision": PRECISIONS,
    "Frame Timing": _TIMING_NUMBERS,
}
# Each slider's low end, high end and step, and what the number means.
_NUMBERS = {
    "Smooth Time": (0, 3, 0.01, "smooth_time, in seconds"),
    "Max Speed": (0, 40, 0.1, "max_speed, in units a second; type inf for no limit"),
    "Speed": (0, 10, 0.1, "speed, which multiplies the input"),
    "Delta Time": (0.002, 0.1, 0.00001, "dt, in seconds; a fraction such as 1/60 works too"),
    "Spread": (0, 0.9, 0.01, "the share of Delta Time by which a frame may be longer or shorter"),
    "Hitch Every": (0.2, 5, 0.1, "seconds between long frames"),
    "Hitch Length": (0.02, 0.2, 0.01, "seconds in a long frame"),
    "Missed Share": (0, 1, 0.01, "the share of frames that take twice Delta Time"),
    "Seed": (0, 100, 1, "seed, which chooses the random frame times"),
    "Time": (0.5, 12, 0.1, "duration, in seconds"),
    "Positive": (0, 3, 0.01, "seconds for which the input heads for 1"),
    "Negative": (0, 3, 0.01, "seconds for which the input heads for -1"),
    "Neutral": (0, 3, 0.01, "seconds for which the input heads for 0, after each key"),
    "Input Change Velocity": (0, 20, 0.1, "how fast the input moves, per second"),
    "Width": (0.5, 5, 0.1, "of the lines, in points"),
}
_OPENING = START | {
    "Spread": "0.3",
    "Hitch Every": "1.2",
    "Hitch Length": "0.1",
    "Missed Share": "0.05",
    "Seed": "0",
    "Width": "1.5",
}
_GRAPH_ONLY = ("Smoothing", "Time", "Positive", "Negative", "Neutral", "Input Change Velocity")


def flowing(*children: Any) -> Any:
    """A row that wraps in a narrow window."""
    return widgets.Box(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def switch(label: str, on: bool) -> Any:
    layout = {"width": "auto", "margin": "2px 14px 2px 2px"}
    return widgets.Checkbox(on, description=label, indent=False, layout=layout)


def set_visible(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


class Controls:
    """`fields` holds each setting's widget by its label, and `widget` lays them out."""

    def __init__(self) -> None:
        self.fields: dict[str, Any] = {}
        self._sliders: dict[str, Any] = {}
        self._rows = {label: self._choice(label) for label in _CHOICES}
        self._rows |= {label: self._number(label) for label in _NUMBERS}
        columns = (
            ("Smoothing", "Precision", "Smooth Time", "Max Speed", "Width"),
            ("Frame Timing", "Delta Time", *_TIMING_ONLY, "Time"),
            ("Targeting", "Speed", "Positive", "Negative", "Neutral", "Input Change Velocity"),
        )
        self.widget = widgets.GridBox(
            [widgets.VBox([self._rows[label] for label in column]) for column in columns],
            layout={"grid_template_columns": "repeat(auto-fit, minmax(310px, 1fr))"},
        )

    def _row(self, label: str, *children: Any) -> Any:
        name = widgets.Label(label, layout={"flex": "0 0 auto", "min_width": "92px"})
        return widgets.HBox([name, *children], layout={"padding": "0 10px 0 0"})

    def _choice(self, label: str) -> Any:
        self.fields[label] = widgets.Dropdown(
            options=list(_CHOICES[label]), value=_OPENING[label], layout={"flex": "1 1 0"}
        )
        return self._row(label, self.fields[label])

    def _number(self, label: str) -> Any:
        """A slider to drag, and a box that has the last word: it takes numbers past the ends."""
        low, high, step, meaning = _NUMBERS[label]
        box = widgets.Text(
            _OPENING[label], continuous_update=False, tooltip=meaning, layout={"width": "76px"}
        )
        slider = widgets.FloatSlider(
            float(box.value), min=low, max=high, step=step, readout=False, tooltip=meaning
        )
        slider.layout.flex, slider.layout.min_width = "1 1 0", "0"
        self.fields[label], self._sliders[label] = box, slider

        def typed() -> float | None:
            try:
                return float(min(max(self.number(label), low), high))
            except ValueError:
                return None

        def follow_slider(_: object) -> None:
            if slider.value != typed():
                box.value = f"{slider.value:g}"

        def follow_box(_: object) -> None:
            if (value := typed()) is not None:
                slider.value = value

        slider.observe(follow_slider, "value")
        box.observe(follow_box, "value")
        return self._row(label, slider, box)

    def number(self, label: str) -> float:
        text = self.fields[label].value
        top, slash, bottom = text.partition("/")
        try:
            value = float(top) / float(bottom) if slash else float(top)
        except (ValueError, ZeroDivisionError):
            value = math.nan
        if math.isnan(value):
            raise ValueError(
                f"{label} must be a number such as 0.5 or 1/60, not {checks.show(text)}"
            )
        return value

    def show_what_applies(self, live: bool) -> None:
        for label in _GRAPH_ONLY:
            set_visible(self._rows[label], not live)
        in_use = _TIMING_NUMBERS[self.fields["Frame Timing"].value]
        for label in _TIMING_ONLY:
            set_visible(self._rows[label], label in in_use)
        unlimited = not (live or SMOOTHERS[self.fields["Smoothing"].value].limited)
        self.fields["Max Speed"].disabled = self._sliders["Max Speed"].disabled = unlimited

    def follower(self, smoother: str) -> dict[str, Any]:
        """The arguments that say how an object moves."""
        return {
            "smoother": smoother,
            "targeting": self.fields["Targeting"].value,
            "precision": self.fields["Precision"].value,
            "speed": self.number("Speed"),
            "smooth_time": self.number("Smooth Time"),
            "max_speed": self.number("Max Speed") if SMOOTHERS[smoother].limited else math.inf,
        }

    def clock(self, duration: float) -> dict[str, Any]:
        """The arguments that say when frames fall."""
        dt = checks.number("Delta Time", self.number("Delta Time"), checks.SECONDS)
        if duration / dt > MAX_FRAMES:
            raise ValueError(
                f"{duration:g} s at a Delta Time of {dt:g} is {duration / dt:.3g} frames; "
                f"the explorer's limit is {MAX_FRAMES:,}"
            )
        kind = self.fields["Frame Timing"].value
        seed = self.number("Seed") if "Seed" in _TIMING_NUMBERS[kind] else 0.0
        if not seed.is_integer():
            raise ValueError(f"Seed must be a whole number, not {seed:g}")
        return {"dt": self._timing(kind, dt), "duration": duration, "seed": int(seed)}

    def _timing(self, kind: str, dt: float) -> float | Timing:
        if kind == "unsteady":
            bounds = checks.Bounds("a share from 0 to 0.99", 0, 0.99)
            spread = checks.number("Spread", self.number("Spread"), bounds)
            return Unsteady(_tidy(dt * (1 - spread)), _tidy(dt * (1 + spread)))
        if kind == "hitch":
            return Hitch(dt, self.number("Hitch Every"), self.number("Hitch Length"))
        if kind == "vsync":
            return VSync(_tidy(1 / dt), self.number("Missed Share"))
        return dt

    def run(self) -> dict[str, Any]:
        """The arguments of the run that the graph shows."""
        keys = ("Positive", "Negative", "Neutral", "Input Change Velocity")
        positive, negative, neutral, change_velocity = map(self.number, keys)
        return {
            **self.follower(self.fields["Smoothing"].value),
            **self.clock(checks.number("Time", self.number("Time"), checks.SECONDS)),
            "input": KeyCycle(positive, negative, neutral, change_velocity),
        }

    def width(self) -> float:
        bounds = checks.Bounds("from 0.1 to 20 points", 0.1, 20)
        return checks.number("Width", self.number("Width"), bounds)


def _tidy(number: float) -> float:
    """Without the stray digits that would clutter the call to copy."""
    return float(f"{number:.6g}")
