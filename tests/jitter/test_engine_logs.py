"""Logs from Godot and pygame, whose faults are known from the scripts that moved them."""

import pandas as pd
import pytest

from tests.jitter import engine_logs


@pytest.mark.slow
def test_real_logs_are_named_rightly(shared):
    expected = pd.read_csv(shared / "engine_logs" / "expected.csv")
    wrong = {
        file: engine_logs.mistakes(
            shared / "engine_logs" / file, dict(zip(rows.signal, rows.right, strict=True))
        )
        for file, rows in expected.groupby("file")
    }
    assert len(expected) == 110
    assert {file: found for file, found in wrong.items() if found} == {}
