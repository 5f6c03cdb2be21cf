"""A game loop that shows where jitter comes from."""

from ._clock import Clock
from ._engine.engine import Engine
from ._engine.experiments import Verdict
from ._engine.findings import Finding
from ._engine.order import FixedStep
from ._engine.parts import (
    Animation,
    Body,
    Camera,
    Component,
    DrivenBody,
    Gameplay,
    Interpolator,
    Render,
)
from ._engine.report import Report
from ._engine.tick import Tick
from ._fixed_step.simulate import Simulation, simulate
from ._fixed_step.sweep import sweep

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
