"""Why a logged motion jitters.

`diagnose` names the timing fault in one signal, and `compare` checks that two move together.
"""

from ._diagnosis import Diagnosis, diagnose
from ._pairing import Pairing, compare

__all__ = ["Diagnosis", "Pairing", "compare", "diagnose"]
