"""Find the bug in any smoother: property checks for a test suite, and comparisons for ports.

Each ``assert_`` function returns None, or raises AssertionError with a simple case that fails.
"""

from importlib.util import find_spec as _find_spec

if _find_spec("hypothesis") is None:
    raise ImportError("smoothdamp.testing needs Hypothesis: pip install 'smoothdamp[testing]'")

from . import strategies
from ._asserts import (
    assert_converges,
    assert_frame_rate_independent,
    assert_no_overshoot,
    assert_respects_max_speed,
    assert_survives_pause,
    assert_symmetric,
    assert_tracks_without_jitter,
)
from ._identify import identify, identify_rows
from ._matching import assert_matches
from ._smooth import assert_smooth
from ._traces import assert_traces_close

__all__ = [
    "assert_converges",
    "assert_frame_rate_independent",
    "assert_matches",
    "assert_no_overshoot",
    "assert_respects_max_speed",
    "assert_smooth",
    "assert_survives_pause",
    "assert_symmetric",
    "assert_traces_close",
    "assert_tracks_without_jitter",
    "identify",
    "identify_rows",
    "strategies",
]
