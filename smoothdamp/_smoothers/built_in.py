"""The smoothers of the core's table, csrc/core/smoother_table.h."""

import functools

import numpy as np

from .. import _core
from .._base import checks
from .._base.precisions import Precision
from .._base.space import Space
from .._base.structs import Scenario
from .smoother import Smoother

_make_ufunc = functools.cache(_core.make_ufunc)


class BuiltIn(Smoother):
    def __init__(self, name: str, code: int, traits: int) -> None:
        super().__init__(name)
        self._scenario = Scenario(smoother=code)
        self.limited = bool(traits & _core.LIMIT)
        self.uses_previous = bool(traits & _core.PREVIOUS)
        self.has_momentum = bool(traits & _core.MOMENTUM)
        self.spaces += ("vector",) if traits & _core.VECTORS else ()

    def ufunc(self, space: Space, precision: Precision) -> np.ufunc:
        return _make_ufunc(self._scenario.smoother, precision.code, space.code)

    def check_space(self, space: Space) -> None:
        if space.kind not in self.spaces:
            able = ", ".join(name for name, s in SMOOTHERS.items() if space.kind in s.spaces)
            raise ValueError(f"smoother {self.name!r} has no {space.kind} form; these do: {able}")


SMOOTHERS = {
    name: BuiltIn(name, code, traits) for code, (name, traits) in enumerate(_core.smoothers())
}


def find_smoother(name: object) -> BuiltIn:
    return SMOOTHERS[checks.choice("smoother", name, SMOOTHERS)]


def smoothers() -> list[str]:
    """The names of the built-in smoothers."""
    return list(SMOOTHERS)
