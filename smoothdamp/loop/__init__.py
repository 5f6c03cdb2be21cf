"""A game loop that shows where jitter comes from."""

from ._clock import Clock
from ._simulate import Simulation, simulate
from ._sweep import sweep

__all__ = ["Clock", "Simulation", "simulate", "sweep"]
