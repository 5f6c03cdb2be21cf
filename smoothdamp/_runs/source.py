"""Settings as text: a call to paste, or a few words for a label."""

from collections.abc import Mapping
from typing import Any

from .._base.values import Value, name_of, source
from .._grid.labels import with_short_numbers
from .._smoothers.built_in import Spring
from .settings import STEERING, default_durations, default_position


def implied(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults that follow from a run's input or target."""
    target = settings.get("target")
    duration = default_durations([settings.get("input", target)]).item()
    return {"duration": duration, "position": default_position(target, "rotation" in settings)}


def changed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of a run, but for the smoother and those that `simulate` would choose itself."""
    from .simulate import simulate  # which imports this module

    defaults = (simulate.__kwdefaults__ or {}) | STEERING | implied(settings)
    return {
        name: value
        for name, value in settings.items()
        if name != "smoother" and (name not in defaults or value != defaults[name])
    }


def _whole_rate(dt: Any) -> int | None:
    rate = round(1 / dt) if isinstance(dt, float) and dt > 1e-6 else 0
    return rate if rate > 2 and 1 / rate == dt else None


def source_of(name: str, value: Any) -> str:
    if isinstance(value, Spring):
        return f"sd.{value!r}"
    if isinstance(value, Value):
        return f"sd.{type(value).__module__.rpartition('.')[2]}.{value!r}"
    if name == "dt" and (rate := _whole_rate(value)):
        return f"1 / {rate}"
    return name_of(value) if callable(value) else source(value)


def call_of(settings: Mapping[str, Any]) -> str:
    """The call to `simulate` that makes a run."""
    keywords = (f"{name}={source_of(name, value)}" for name, value in changed(settings).items())
    return f"sd.simulate({', '.join([source_of('smoother', settings['smoother']), *keywords])})"


def words_for(name: str, value: Any) -> str:
    if name == "dt" and isinstance(value, float | int):
        return f"{_whole_rate(value)} fps" if _whole_rate(value) else f"dt {value:.5g}"
    if name in ("smoother", "precision", "targeting", "dt") or isinstance(value, Value):
        return with_short_numbers(name_of(value))
    if name == "rotation":
        return name
    return f"{name} {value:g}" if isinstance(value, float) else f"{name} {name_of(value)}"
