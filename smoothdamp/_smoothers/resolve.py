"""The one place that asks what kind of smoother the user passed."""

from .built_in import find_smoother
from .compiled import Compiled, function_pointer
from .python import Function
from .smoother import Smoother


def resolve(smoother: object) -> Smoother:
    if isinstance(smoother, Smoother):
        return smoother
    if not callable(smoother):
        return find_smoother(smoother)
    return Function(smoother) if function_pointer(smoother) is None else Compiled(smoother)
