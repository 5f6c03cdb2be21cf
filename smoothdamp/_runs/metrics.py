"""The metrics of a sweep. The core lists and computes them; docs/sweeps.md defines them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._base import checks
from .._grid.arguments import is_list


class Metric(NamedTuple):
    long_name: str
    units: str
    dtype: type[np.number[Any]] = np.float64


METRICS = {
    name: Metric(long_name, units, np.int64 if traits & _core.COUNT else np.float64)
    for name, long_name, units, traits in _core.metrics()
}
DEFAULT_METRICS = tuple(name for name, *_, traits in _core.metrics() if traits & _core.DEFAULT)


def read_metrics(metrics: Any) -> tuple[str, ...]:
    if metrics is None:
        return DEFAULT_METRICS
    asked = metrics if is_list(metrics) else [metrics]
    if len(asked) == 0:
        raise ValueError("metrics is an empty list: it needs at least one entry")
    return tuple(dict.fromkeys(checks.choice("metrics", name, METRICS) for name in asked))


def overshoots(start: ArrayLike, target: ArrayLike, end: ArrayLike) -> NDArray[np.float64]:
    """How far each step ends outside the span from its start to its target; negative if below."""
    return np.asarray(_core.overshoot(start, target, end))
