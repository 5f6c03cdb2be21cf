import numpy as np
import pytest

from tests.jitter import logs


@pytest.fixture
def dt():
    return logs.frame_times(np.random.default_rng(0), count=300)


@pytest.fixture
def time(dt):
    return np.cumsum(dt)
