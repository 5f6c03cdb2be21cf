import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings, strategies

import smoothdamp as sd
from tests.helpers import using_backend

os.environ["MPLBACKEND"] = "Agg"

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    # The `backend` fixture is meant to hold for all the examples of a test.
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(params=sd.backends())
def backend(request):
    """Runs a test once on each back end that this machine has."""
    with using_backend(request.param):
        yield request.param


@pytest.fixture
def shared():
    """The folder beside the repository, for data that is not ours to publish."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs third-party data from ../shared, which is not part of the repository")
    return folder


@pytest.fixture(autouse=True, scope="session")
def start_hypothesis():
    """Its first run looks for references to an object of its own, which a freeze would hide."""
    given(strategies.none())(lambda _: None)()


@pytest.fixture(autouse=True, scope="module")
def quick_garbage_collection():
    """Keeps what is already loaded out of collections, which Hypothesis and leak tests force."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def closes_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def pytest_configure(config):
    # A kernel must not warn, and nothing else may do so unless a test expects it.
    config.addinivalue_line("filterwarnings", "error")
