"""Pickles made by release 0.1 look for this class here."""

from . import Simulation

__all__ = ["Simulation"]
