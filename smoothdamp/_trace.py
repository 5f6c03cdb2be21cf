"""Pickles made by release 0.1 look for these classes here."""

from ._runs.trace import Row, Trace

__all__ = ["Row", "Trace"]
