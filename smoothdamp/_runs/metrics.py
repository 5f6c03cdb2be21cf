"""The metrics of a sweep. The core computes them; docs/sweeps.md defines them."""

from typing import Any, NamedTuple

import numpy as np

from .._base import checks
from .._grid.arguments import is_list


class Metric(NamedTuple):
    long_name: str
    units: str
    dtype: type[np.number[Any]] = np.float64


# In the order of the core's sd_metric.
METRICS = {
    "overshoot_up": Metric("overshoot upward", "units"),
    "overshoot_down": Metric("overshoot downward", "units"),
    "stop_count": Metric("dead stops", "count", np.int64),
    "peak_speed": Metric("peak speed", "units/s"),
    "final_position": Metric("final position", "units"),
    "peak_screen_speed": Metric("peak speed on screen", "units/s"),
    "final_gap": Metric("final gap", "units"),
    "max_gap": Metric("largest gap", "units"),
    "rms_gap": Metric("root mean square gap", "units"),
    "settle_time": Metric("settle time", "s"),
    "jitter": Metric("jitter of the gap", "units"),
}
DEFAULT_METRICS = tuple(METRICS)[:5]


def read_metrics(metrics: Any) -> tuple[str, ...]:
    if metrics is None:
        return DEFAULT_METRICS
    asked = metrics if is_list(metrics) else [metrics]
    if len(asked) == 0:
        raise ValueError("metrics is an empty list: it needs at least one entry")
    return tuple(dict.fromkeys(checks.choice("metrics", name, METRICS) for name in asked))
