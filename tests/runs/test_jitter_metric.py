import numpy as np
import pytest

import smoothdamp as sd
from tests.helpers import each_precision


def jitter_of(trace):
    moving = trace.dt > 0
    time, gap, dt = (a[moving].astype(float) for a in (trace.end_time, trace.gap, trace.dt))
    share = (time[1:-1] - time[:-2]) / (time[2:] - time[:-2])
    kinks = gap[1:-1] - (gap[:-2] + share * (gap[2:] - gap[:-2]))
    zigzags = np.where(kinks[1:] * kinks[:-1] < 0, np.minimum(abs(kinks[1:]), abs(kinks[:-1])), 0)
    return np.sqrt(np.sum(zigzags**2 * dt[3:]) / dt.sum())


@each_precision
def test_jitter_is_as_the_manual_defines_it(backend, precision):
    timings = [sd.timing.Unsteady(0.01, 0.03), sd.timing.Recorded([0.02, 0, 0.01, 0.05, 0])]
    settings = {"target": sd.inputs.Sine(1), "smooth_time": 0.05, "precision": precision}
    result = sd.sweep("gems", dt=timings, seed=range(3), metrics="jitter", **settings)
    expected = [
        [jitter_of(sd.simulate("gems", dt=dt, seed=seed, **settings)) for seed in range(3)]
        for dt in timings
    ]
    np.testing.assert_allclose(result.jitter, expected, rtol=1e-4)


def test_only_unity_under_unsteady_frames_shakes_behind_a_fast_target():
    settings = {"target": lambda time: 200 * time, "smooth_time": 0.05}
    timings = [1 / 60, sd.timing.Unsteady(1 / 75, 1 / 50)]
    result = sd.sweep(["unity", "exact"], dt=timings, metrics="jitter", **settings)
    (steady, unsteady), exact = result.jitter.values
    assert unsteady == pytest.approx(jitter_of(sd.simulate(dt=timings[1], **settings)), rel=1e-4)
    assert max(steady, *exact) < unsteady / 100
