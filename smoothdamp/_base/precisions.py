"""The core's precisions and back ends."""

import os
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from . import checks


class Precision(NamedTuple):
    name: str
    code: int
    dtype: type[np.floating[Any]]


PRECISIONS = {
    "float32": Precision("float32", _core.FLOAT32, np.float32),
    "mono": Precision("mono", _core.MONO, np.float32),
    "float64": Precision("float64", _core.FLOAT64, np.float64),
}


def find_precision(name: object) -> Precision:
    return PRECISIONS[checks.choice("precision", name, PRECISIONS)]


def backends() -> list[str]:
    """The back ends that this machine can run, the one in use first.

    All give the same bits. ``SMOOTHDAMP_BACKEND=<name>`` in the environment forces one.
    """
    return _core.backends()


if _forced := os.environ.get("SMOOTHDAMP_BACKEND"):
    _core.use_backend(checks.choice("SMOOTHDAMP_BACKEND on this machine", _forced, backends()))
