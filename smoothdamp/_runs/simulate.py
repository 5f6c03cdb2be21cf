"""One run, with every frame kept."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._base.space import LINE, Space
from .._grid.arguments import check_memory, refuse_lists
from .._smoothers.smoother import AnySmoother
from ..inputs import KeyCycle
from ..timing import Timing
from .jobs import plan
from .parameters import Signal
from .settings import PARAMETERS, read_run_settings
from .source import implied
from .trace import Trace
from .vectors import Point, play_in_space


def simulate(
    smoother: AnySmoother = "unity",
    *,
    input: Signal | KeyCycle | None = None,
    targeting: str | None = None,
    speed: float | None = None,
    target: Signal | None = None,
    dt: float | Timing = 1 / 60,
    duration: float | None = None,
    smooth_time: float = 1.0,
    max_speed: float = math.inf,
    position: ArrayLike | None = None,
    velocity: ArrayLike = 0.0,
    period: float | None = None,
    precision: str = "float32",
    seed: int = 0,
    rotation: bool = False,
) -> Trace:
    """Play one run of a smoother, frame by frame, as the engine would.

    The target is either steered by `input`, `targeting` and `speed`, or given by `target`.

    Parameters
    ----------
    smoother
        One of `smoothers()`, a `Spring`, or your own ``f(current, target, velocity, smooth_time,
        max_speed, dt)`` that returns ``(position, velocity)``. Parameters with these names may come
        in any order, and one named `previous_target` gets that too. A class with a `step` method
        may keep state. A ctypes function or Numba cfunc is called straight from C.
    input
        A number, a value from `inputs`, or a function of an array of times. ``KeyCycle()`` if
        left out.
    targeting
        ``"relative"`` (the default) puts the target at ``position + input * speed``;
        ``"absolute"`` moves it by ``input * speed * dt``.
    speed
        What the input is multiplied by. 2 if left out.
    target
        The target itself, in any form that `input` takes but keys. ``target=1`` is a step response.
        Samples or a function with a row of components for each time make a run of vectors.
    dt
        The frame time in seconds, or a value from `timing`.
    duration
        In seconds. If left out: one key cycle, the span of the samples, or else 4.
    smooth_time, max_speed, precision
        As in `smooth_damp`.
    position, velocity
        The state at the start. The position is 0 if left out, or a sampled target's first value.
        In a run of vectors, each may be a list of components.
    period
        A full turn, such as 360. Positions are then angles, and go the short way round.
    seed
        Chooses the frame times of a random timing.
    rotation
        The components are a quaternion, as in `smooth_damp_rotation`. Gaps are then in degrees.
    """
    return play_in_space(_play, dict(locals()))


def resume(trace: Trace, **changes: Any) -> Trace:
    """A run that starts where `trace` ended, for one who steers it live. Its clock starts anew."""
    state = {"position": float(trace.end_position[-1]), "velocity": float(trace.end_velocity[-1])}
    arguments = dict.fromkeys(PARAMETERS.keys() - {"rotation"}) | trace.settings | state | changes
    return _play(arguments, LINE, first_target=float(trace.target[-1]))


def _play(arguments: dict[str, Any], space: Space, first_target: float | None = None) -> Trace:
    refuse_lists(arguments, "sweep")
    settings = read_run_settings(arguments, space)
    (job,) = plan(settings, space)
    used = {name: setting.values()[0] for name, setting in settings.items()}
    for name, default in implied(used).items():
        if not isinstance(used[name], Point):
            used[name] = default if used[name] is None else float(used[name])
    used |= {name: value.components for name, value in used.items() if isinstance(value, Point)}
    used["smoother"] = used["smoother"].source
    bytes_per_frame = 9 + np.dtype(job.precision.dtype).itemsize * (1 + 6 * space.components)
    check_memory(f"a run of {job.frames:,.0f} frames", job.frames * bytes_per_frame)
    return Trace._from_core(used, job.trace(first_target), space)
