"""Pickles made by release 0.1 look for this class here."""

from ._smoothers.step import Step

__all__ = ["Step"]
