"""What a position is: a number on a line, an angle, or a vector."""

from typing import NamedTuple

from .. import _core

_KINDS = {_core.LINE: "line", _core.ANGLE: "angle", _core.VECTOR: "vector"}


class Space(NamedTuple):
    """The core's sd_space. csrc/core/spaces/ has each kind's difference and length."""

    code: int
    components: int = 1

    @property
    def kind(self) -> str:
        return _KINDS[self.code]

    @property
    def shape(self) -> tuple[int, ...]:
        """That of one position."""
        return () if self.code in (_core.LINE, _core.ANGLE) else (self.components,)


LINE, ANGLE = Space(_core.LINE), Space(_core.ANGLE)


def vector_space(components: int) -> Space:
    return Space(_core.VECTOR, components)
