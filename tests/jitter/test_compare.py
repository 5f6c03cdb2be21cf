"""Two signals together."""

import numpy as np
import pytest

from smoothdamp.jitter import compare
from tests.jitter import logs


@pytest.mark.parametrize("lag", [0, 0.05, -0.1])
@pytest.mark.parametrize(("path", "offset"), [(lambda t: 9 * t, 0), (lambda t: np.sin(3 * t), 5)])
def test_a_delayed_copy_keeps_together_and_trails_by_its_delay(path, offset, lag, time):
    pairing = compare(time, path(time), path(time - lag) + offset)
    assert pairing.together is True
    assert pairing.lag == pytest.approx(lag, abs=1e-3)


def test_a_camera_that_reads_the_last_frames_position_parts_in_long_frames(dt, time):
    pairing = compare(time, 9 * time, 9 * (time - dt))
    assert (pairing.together, pairing.follower.cause) == (False, "late_dt")
    assert set(np.flatnonzero(dt > 0.04)) <= set(pairing.frames)
    assert pairing.distance == pytest.approx(9 * dt.mean(), rel=0.1)


def test_two_that_share_a_fault_keep_together(dt, time):
    clock = logs.clock("clamped_dt", dt, 0.03)
    assert compare(time, 9 * clock, 9 * clock - 1).together is True


def test_without_a_long_frame_it_cannot_tell():
    time = np.arange(60) / 60
    assert compare(time, time, time - 1).together is None


def test_a_vector_and_a_number_are_refused(time):
    with pytest.raises(ValueError, match="as many components"):
        compare(time, np.c_[time, time], time)
