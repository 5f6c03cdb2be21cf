"""A check on a logged motion."""

from numpy.typing import ArrayLike

from ..jitter import diagnose


def assert_smooth(time: ArrayLike, values: ArrayLike) -> None:
    """Check that a motion keeps time, under frames that are uneven enough to show it.

    Parameters
    ----------
    time, values : array_like
        As for `jitter.diagnose`.

    Raises
    ------
    AssertionError
        With the diagnosis, unless its cause is "smooth". Neither "inconclusive" nor "noisy_clock"
        is a pass.
    """
    __tracebackhide__ = True
    diagnosis = diagnose(time, values)
    if diagnosis.cause != "smooth":
        raise AssertionError(str(diagnosis))
