"""Reading and diagnosing a long log."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import smoothdamp as sd

from .stopwatch import Result, Results, race


def write_log(path, rows, cause):
    rng = np.random.default_rng(0)
    dt = np.where(rng.random(rows) < 0.005, 0.1, rng.uniform(1 / 90, 1 / 45, rows))
    time = np.cumsum(dt)
    clock = np.floor(time / 0.02) * 0.02 if cause == "fixed_step" else time
    table = np.column_stack([time, 10 * np.sin(2 * clock)])
    np.savetxt(path, table, fmt="%.6f", delimiter=",", header="time,x", comments="")


def measure(path, rows, cause):
    def ours():
        log = sd.read_log(path)
        return sd.jitter.diagnose(log.time, log.x)

    write_log(path, rows, cause)
    assert ours().cause == cause
    tracemalloc.start()
    ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    work = f"{rows:,} rows, {cause}, {peak / rows:.0f} B/row"
    times = race(rows, ours, lambda: pd.read_csv(path))
    return Result(work, "pandas, reading only", *times, "0.2" if rows == 1_000_000 else "")


def logs() -> Results:
    """Linear growth shows as the same time and peak memory for each row, at every size."""
    sizes = [(500_000, "smooth"), (1_000_000, "smooth"), (2_000_000, "smooth")]
    with tempfile.TemporaryDirectory() as folder:
        for rows, cause in (*sizes, (1_000_000, "fixed_step")):
            yield measure(Path(folder) / "log.csv", rows, cause)
