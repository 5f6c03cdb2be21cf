import matplotlib
import pytest
from matplotlib import pyplot


@pytest.fixture(autouse=True)
def leaves_matplotlib_alone(monkeypatch):
    monkeypatch.setattr(pyplot, "show", lambda: pytest.fail("a plot called show"))
    before = dict(matplotlib.rcParams)
    yield
    pyplot.close("all")
    assert dict(matplotlib.rcParams) == before
