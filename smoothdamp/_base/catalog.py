"""What the core offers: smoothers, precisions and back ends."""

import os
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from . import checks


class Smoother(NamedTuple):
    name: str
    code: int
    limited: bool
    uses_previous: bool
    has_vectors: bool

    def check_limit(self, max_speed: Any) -> None:
        """Refuses a maximum speed that this smoother would silently ignore."""
        if self.limited:
            return
        speeds = checks.real_array("max_speed", max_speed)
        if (limits := speeds[speeds != np.inf]).size:
            raise ValueError(
                f"smoother {self.name!r} has no speed limit, so max_speed must be inf, "
                f"not {checks.show(limits[0])}"
            )


class Precision(NamedTuple):
    name: str
    code: int
    dtype: type[np.floating[Any]]


SMOOTHERS = {
    name: Smoother(
        name,
        code,
        limited=bool(traits & _core.LIMIT),
        uses_previous=bool(traits & _core.PREVIOUS),
        has_vectors=bool(traits & _core.VECTORS),
    )
    for code, (name, traits) in enumerate(_core.smoothers())
}

PRECISIONS = {
    "float32": Precision("float32", _core.FLOAT32, np.float32),
    "mono": Precision("mono", _core.MONO, np.float32),
    "float64": Precision("float64", _core.FLOAT64, np.float64),
}


def find_smoother(name: object) -> Smoother:
    if callable(name):
        raise TypeError(
            f"smoother must be a name here, not {checks.show(name)}: "
            "your own function takes single numbers, not vectors"
        )
    return SMOOTHERS[checks.choice("smoother", name, SMOOTHERS)]


def find_precision(name: object) -> Precision:
    return PRECISIONS[checks.choice("precision", name, PRECISIONS)]


def smoothers() -> list[str]:
    """The names of the built-in smoothers."""
    return list(SMOOTHERS)


def backends() -> list[str]:
    """The back ends that this machine can run, the one in use first.

    All give the same bits. ``SMOOTHDAMP_BACKEND=<name>`` in the environment forces one.
    """
    return _core.backends()


if _forced := os.environ.get("SMOOTHDAMP_BACKEND"):
    _core.use_backend(checks.choice("SMOOTHDAMP_BACKEND on this machine", _forced, backends()))
