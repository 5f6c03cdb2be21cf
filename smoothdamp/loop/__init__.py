"""A game loop that shows where jitter comes from."""

from ._clock import Clock
from ._engine import Engine
from ._experiments import Verdict
from ._findings import Finding
from ._order import FixedStep
from ._parts import Animation, Body, Camera, Component, DrivenBody, Gameplay, Interpolator, Render
from ._report import Report
from ._simulate import Simulation, simulate
from ._sweep import sweep
from ._tick import Tick

__all__ = [
    "Animation",
    "Body",
    "Camera",
    "Clock",
    "Component",
    "DrivenBody",
    "Engine",
    "Finding",
    "FixedStep",
    "Gameplay",
    "Interpolator",
    "Render",
    "Report",
    "Simulation",
    "Tick",
    "Verdict",
    "simulate",
    "sweep",
]
