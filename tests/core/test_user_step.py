"""The core's hook for a user's step, as a host of whole batches sees it."""

import contextlib

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp._base.structs import Scenario, user_step_dtype
from smoothdamp._smoothers.smoother import Smoother


class Batched(Smoother):
    def __init__(self, take):
        super().__init__(take)
        self.take = take

    def scenario(self, space, precision, *, many_runs):
        def step(batch):
            self.take(np.frombuffer(batch, user_step_dtype(space)))

        return contextlib.nullcontext(Scenario(space, precision.code, batch_step=step))


@pytest.mark.parametrize(("motion", "chained"), [({"target": 1}, True), ({"input": 1}, False)])
def test_a_batch_has_each_runs_frames_in_order_and_only_those(backend, motion, chained):
    batches = []

    def count_frames(steps):
        batches.append(steps.copy())
        steps["position"] = steps["frame"] + 1

    result = sd.sweep(Batched(count_frames), dt=[0.1, 0.05], smooth_time=[1, 2, 3], **motion)
    assert result.final_position.values.tolist() == [[40] * 3, [80] * 3]
    steps = np.concatenate(batches)
    assert len(steps) == 3 * (40 + 80)
    assert steps["continues"].any() == chained
    fresh = steps[steps["continues"] == 0]
    np.testing.assert_array_equal(fresh["position"], fresh["frame"])
    for batch in batches:
        same_run = np.diff(batch["run"]) == 0
        np.testing.assert_array_equal(batch["continues"][1:], same_run)
        assert (np.diff(batch["frame"])[same_run] == 1).all()


def test_a_host_that_fails_ends_the_call_at_once():
    calls = []

    def fail(steps):
        calls.append(len(steps))
        raise LookupError("lost")

    with pytest.raises(LookupError, match="lost"):
        sd.sweep(Batched(fail), dt=np.linspace(0.01, 0.02, 200), threads=1)
    assert len(calls) == 1
