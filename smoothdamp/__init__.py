"""Unity's SmoothDamp and its kin, exact to the bit, across thousands of frame timings.

``smooth_damp`` takes one step, ``simulate`` plays one run, and ``sweep`` measures many.
"""

from importlib import import_module as _import_module
from importlib.util import find_spec as _find_spec
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _find_spec("smoothdamp._core") is None:
    raise ImportError(
        "smoothdamp's C core has not been built. In the folder that holds pyproject.toml, "
        "run: pip install -e ."
    )

__version__ = "0.1.0"

__all__ = [
    "Step",
    "Trace",
    "backends",
    "explore",
    "follow",
    "inputs",
    "jitter",
    "loop",
    "plot",
    "read_frame_times",
    "read_log",
    "replay",
    "simulate",
    "smooth_damp",
    "smooth_damp_angle",
    "smooth_damp_vector",
    "smoothers",
    "sweep",
    "timed",
    "timing",
    "tuning",
]

if _TYPE_CHECKING:
    from . import inputs, jitter, loop, plot, timed, timing, tuning
    from ._catalog import backends, smoothers
    from ._explore import explore
    from ._files.capture import read_frame_times
    from ._files.log import read_log
    from ._follow import follow
    from ._kernels import smooth_damp, smooth_damp_angle, smooth_damp_vector
    from ._replay import replay
    from ._simulate import simulate
    from ._state import Step
    from ._sweep import sweep
    from ._trace import Trace
else:
    # Each part is imported on first use, so that a script pays only for what it calls.
    _HOMES = {
        "Step": "_state",
        "Trace": "_trace",
        "backends": "_catalog",
        "explore": "_explore",
        "follow": "_follow",
        "read_frame_times": "_files.capture",
        "read_log": "_files.log",
        "replay": "_replay",
        "simulate": "_simulate",
        "smooth_damp": "_kernels",
        "smooth_damp_angle": "_kernels",
        "smooth_damp_vector": "_kernels",
        "smoothers": "_catalog",
        "sweep": "_sweep",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'smoothdamp' has no attribute {name!r}")
        if name not in _HOMES:
            return _import_module(f"smoothdamp.{name}")
        globals()[name] = getattr(_import_module(f"smoothdamp.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
