"""Hypothesis, for the parts that need it: comparisons of ports, traces and logs do not."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

try:
    import hypothesis
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError(
        "property checks and strategies need Hypothesis: pip install 'smoothdamp[testing]'"
    ) from error

__all__ = ["randoms", "st"]


def randoms(seed: int) -> list[Random]:
    """A source of numbers for each batch of a check."""
    # Hypothesis refuses a @given inside the user's own, and tells that by the thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_draw_randoms, seed).result()


def _draw_randoms(seed: int) -> list[Random]:
    drawn: list[Random] = []

    @hypothesis.seed(seed)
    # All spelled out, since one that is left out would come from the user's profile.
    @hypothesis.settings(
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=20,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    # Coin flips: into any number that it draws, Hypothesis mixes constants from whichever modules
    # are loaded, and caches those on disk. A check would vary, and leave files behind.
    @hypothesis.given(st.tuples(*[st.booleans()] * 32))
    def draw(flips: tuple[bool, ...]) -> None:
        drawn.append(Random(bytes(flips)))

    draw()
    return drawn
