"""Settings that retell the overshoot bug, from the symptom to the fix."""

from typing import Any

# By the label of each control. Numbers are as a user would type them.
START: dict[str, Any] = {
    "Smoothing": "unity",
    "Targeting": "relative",
    "Precision": "float32",
    "Smooth Time": "1",
    "Max Speed": "20",
    "Speed": "2",
    "Delta Time": "0.03333",
    "Frame Timing": "steady",
    "Time": "4",
    "Positive": "1",
    "Negative": "1",
    "Neutral": "1",
    "Input Change Velocity": "3",
}
_NO_PAUSE = {"Neutral": "0", "Time": "3"}


def _preset(smoother: str, dt: str, inspect: int, **others: str) -> dict[str, Any]:
    return START | {"Smoothing": smoother, "Delta Time": dt, "Inspect": inspect} | others


PRESETS = {
    "Gems coasts past the target": _preset("gems", "0.03333", 41),
    "Unity at 30 fps stops both ways": _preset("unity", "0.03333", 41),
    "Unity at 60 fps stops only one way": _preset("unity", "0.01667", 80),
    "A zero check mends that": _preset("zero_check", "0.01667", 80),
    "With no pause, it holds at 30 fps": _preset("zero_check", "0.03333", 41, **_NO_PAUSE),
    "With no pause, it fails at 60 fps": _preset("zero_check", "0.01667", 80, **_NO_PAUSE),
    "Watching the target move mends that": _preset("moving_target", "0.01667", 80, **_NO_PAUSE),
    "Snapping to the target makes a jump": _preset("moving_target_snap", "0.0165", 82, **_NO_PAUSE),
    "Holding still makes none": _preset("moving_target", "0.0165", 82, **_NO_PAUSE),
    "The exact spring coasts both ways": _preset("exact", "0.01667", 80, **_NO_PAUSE),
    "exact_relative stops both ways": _preset("exact_relative", "0.01667", 80, **_NO_PAUSE),
    "An absolute target, for contrast": _preset("unity", "0.03333", 41, Targeting="absolute"),
}
INITIAL_PRESET = "Unity at 30 fps stops both ways"
