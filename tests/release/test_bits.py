"""Results have the bits that the release gave."""

import pytest

from . import corpus
from .examples import read_json

RELEASED = read_json("hashes.json")


@pytest.mark.parametrize("case", RELEASED)
def test_results_have_the_released_bits(case, backend):
    assert corpus.hashes(*case.split()) == RELEASED[case]
