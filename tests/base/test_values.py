"""What inputs and timings have in common: they are small immutable values."""

import dataclasses
import itertools
import math
import pickle

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.inputs import Jump, KeyCycle, Samples, Sine
from smoothdamp.timing import Hitch, Recorded, Unsteady, VSync

VALUES = [
    KeyCycle(),
    KeyCycle(1 / 3, np.float32(0.1), 0, math.inf, snap=True),
    Jump(2),
    Jump(-2),
    Sine(2),
    Samples([0, 1 / 3], [-1, 1e-9]),
    Samples(range(100), np.linspace(0, 1, 100)),
    Unsteady(1 / 144, 1 / 30),
    Hitch(1 / 60, length=0.25),
    VSync(),
    VSync(59.94, np.int64(1)),
    Recorded([1 / 60, 0]),
    Recorded([0, 1 / 60]),
]

each_value = pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)


@each_value
def test_a_repr_can_be_pasted(value):
    assert eval(repr(value), vars(sd.inputs) | vars(sd.timing)) == value


@each_value
def test_a_pickled_value_is_equal_and_hashes_alike(value):
    assert pickle.loads(pickle.dumps(value)) in {value}


@each_value
def test_a_value_cannot_be_changed(value):
    for field in dataclasses.fields(value):
        with pytest.raises(AttributeError):
            setattr(value, field.name, 1)


def test_values_of_another_kind_or_number_are_not_equal():
    assert not [pair for pair in itertools.combinations(VALUES, 2) if pair[0] == pair[1]]


def test_a_repr_leaves_out_the_defaults():
    assert repr(KeyCycle(positive=1, neutral=0)) == "KeyCycle(neutral=0.0)"


def test_a_long_recording_prints_as_a_summary():
    assert repr(Recorded([0.02] * 5000)).startswith("<Recorded: 5,000 frames over 100 s")


def test_a_recording_keeps_a_read_only_copy_of_its_numbers():
    numbers = np.array([0.25, 0.5])
    recorded, samples = Recorded(numbers), Samples(numbers, numbers)
    numbers[:] = 9
    for array in (
        recorded.dt,
        samples.time,
        samples.values,
        pickle.loads(pickle.dumps(recorded)).dt,
    ):
        assert array.tolist() == [0.25, 0.5]
        assert not array.flags.writeable
