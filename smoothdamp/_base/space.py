"""What a position is: a number on a line, an angle, or a vector."""

from typing import NamedTuple


class Space(NamedTuple):
    """The core has each kind's difference and length, in spaces/space.h."""

    kind: str
    components: int = 1

    @property
    def is_scalar(self) -> bool:
        return self.kind in ("line", "angle")


LINE, ANGLE = Space("line"), Space("angle")
