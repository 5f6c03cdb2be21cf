"""Comparisons and small tools that many tests use."""

import contextlib
import csv
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp import _core
from tests import twin

# The other two diverge, by design, toward a fixed target in frames that are long enough.
STABLE_SMOOTHERS = [s for s in sd.smoothers() if s not in ("lerp_unclamped", "exact_relative")]
each_smoother = pytest.mark.parametrize("smoother", twin.SMOOTHERS)
each_precision = pytest.mark.parametrize("precision", twin.PRECISIONS)


def assert_same_bits(actual, expected, what="values"):
    """The same type, shape and bits. The sign of zero counts; any NaN equals any NaN."""
    __tracebackhide__ = True
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), what
    same = (actual == expected) & (np.signbit(actual) == np.signbit(expected))
    same |= np.isnan(actual) & np.isnan(expected)
    if not same.all():
        at = tuple(np.argwhere(~same)[0].tolist())
        raise AssertionError(
            f"{what}: {np.count_nonzero(~same)} of {same.size} differ, first at {at}: "
            f"{actual[at]!r} is not {expected[at]!r}"
        )


def assert_same_step(actual, expected, what="step"):
    __tracebackhide__ = True
    assert_same_bits(actual[0], expected[0], f"position of {what}")
    assert_same_bits(actual[1], expected[1], f"velocity of {what}")


def assert_same_run(actual, expected):
    __tracebackhide__ = True
    for name in vars(expected).keys() - {"settings", "stops"}:
        assert_same_bits(getattr(actual, name), getattr(expected, name), name)


def assert_same_sweep(actual, expected):
    __tracebackhide__ = True
    assert actual.identical(expected)
    for name in expected.data_vars:
        assert_same_bits(actual[name], expected[name], name)


def limit_for(smoother, max_speed):
    """The maximum speed, or none if the smoother would refuse one."""
    return max_speed if twin.SMOOTHERS[smoother].limited else np.full_like(max_speed, np.inf, float)


@contextlib.contextmanager
def using_backend(name):
    before = sd.backends()[0]
    _core.use_backend(name)
    try:
        yield
    finally:
        _core.use_backend(before)


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def run_python(source, *options, cwd=None, **environment):
    """Runs a script in a new interpreter. The timeout is for a hang, not a measure of speed."""
    return subprocess.run(
        [sys.executable, *options, "-c", textwrap.dedent(source)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
