"""What every check does: look for a fault, shrink it, replay it, and report it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import ClassVar, Generic, NamedTuple, TypeVar

from .._base.refusals import is_from_smoother
from .._base.values import name_of
from ._scope import Scope

Case = TypeVar("Case")


class Fault(NamedTuple):
    happened: str
    calls: Sequence[str]


class Property(ABC, Generic[Case]):
    """One property of one smoother. An example for Hypothesis is a whole batch of cases."""

    failure: ClassVar[str]  # follows the smoother's name
    expected: ClassVar[str]

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @abstractmethod
    def search(self, random: Random) -> Case | None:
        """The first case of a batch that has a fault."""

    @abstractmethod
    def shrink(self, case: Case) -> Case: ...

    @abstractmethod
    def fault(self, case: Case) -> Fault | None: ...

    def check(self) -> None:
        __tracebackhide__ = True
        from ._hypothesis import randoms

        cases = map(self.search, randoms(self.scope.seed))
        found = next((case for case in cases if case is not None), None)
        if found is None:
            return
        name = name_of(self.scope.smoother)
        fault = self.fault(self.shrink(found))
        if fault is None:
            raise AssertionError(
                f"{name} failed, and then passed on the same input. A smoother must keep no "
                f"state of its own.\n  input: {found}"
            )
        lines = [f"expected: {self.expected}", f"happened: {fault.happened}", "to see it:"]
        lines += [f"  {call}" for call in fault.calls]
        raise AssertionError("\n  ".join([f"{name} {self.failure}", *lines]))


def describe_exception(error: Exception) -> str:
    """Words for what a smoother raised. Any other error is raised again, as is a TypeError, which
    says that the function is no smoother at all."""
    if isinstance(error, TypeError) or not is_from_smoother(error):
        raise error
    return f"it raised {type(error).__name__}: {error}"
