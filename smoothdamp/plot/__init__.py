"""Pictures of results.

Each function draws on `ax` if given, else on a new figure, and returns a `Drawing`. None calls
``show`` or changes matplotlib's settings.
"""

from ._canvas import Drawing
from ._sweep import sweep

__all__ = ["Drawing", "sweep"]
