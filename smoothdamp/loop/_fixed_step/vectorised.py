"""A camera behind a rigid body, with all the frames of a run computed at once."""

import dataclasses
from typing import Any

import numpy as np

from ..._base.structs import Doubles
from ..._runs.parameters import check_float32
from ..._smoothers.follow import play_paths
from .._clock import Counts, Frames
from .._motion import positions


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A `Simulation`, which describes these fields, before it is measured."""

    settings: dict[str, Any]
    time: Doubles
    measured_dt: Doubles
    dt: Doubles
    steps: Counts
    lost: Doubles
    lag: Doubles
    truth: Doubles
    body: Doubles
    camera: Doubles


def play(frames: Frames, settings: dict[str, Any]) -> Run:
    mode, fixed_dt = settings["interpolation"], settings["fixed_dt"]
    scale = settings["clock"].time_scale
    span = settings["duration"] * scale
    steps = frames.steps_ahead if mode == "ahead" else frames.steps
    done = steps.cumsum()
    states = positions(settings["motion"], np.arange(max(done[-1], 1) + 1) * fixed_dt, span)
    if settings["precision"] != "float64":
        check_float32("motion", states)
    body, delay = _draw(mode, states, done, frames.game_time, fixed_dt)

    if settings["camera_loop"] == "frame":
        camera = _follow(body, frames.dt, states[0], settings)
    else:
        camera = np.append(states[0], _follow(states[1:], fixed_dt, states[0], settings))[done]

    # What a cap cut is reported apart, so it is left out of the time that the game should be at.
    due = np.maximum(frames.time - frames.lost.cumsum(), 0) * scale
    lag = (due - frames.game_time + delay) / scale
    truth = positions(settings["motion"], due, span)
    by_clock = (frames.time, frames.measured_dt, frames.dt, steps, frames.lost)
    return Run(settings, *by_clock, lag, truth, body, camera)


@np.errstate(all="ignore")
def _draw(
    mode: str, states: Doubles, done: Counts, now: Doubles, fixed_dt: float
) -> tuple[Doubles, Doubles]:
    """Where the body is drawn, and by how much game time that moment precedes `now`."""
    latest, left_over = states[done], now - done * fixed_dt
    if mode == "none":
        return latest, np.maximum(left_over, 0)
    # As in an engine, the velocity is that of the last step. The body starts with the first's.
    last = np.maximum(done, 1)
    velocity = (states[last] - states[last - 1]) / fixed_dt
    delay = np.minimum(now, fixed_dt if mode == "interpolate" else 0)
    return latest + velocity * (left_over - delay), delay


def _follow(
    target: Doubles, dt: Doubles | float, start: float, settings: dict[str, Any]
) -> Doubles:
    """As `sd.follow`, but the first previous target is where the body starts."""
    follower = {name: settings[name] for name in ("smooth_time", "max_speed")}
    path = play_paths(
        settings["smoother"],
        settings["precision"],
        {"target": target, "dt": dt},
        follower | {"position": start, "target": start},
    )
    return np.array(path.position, np.float64)
