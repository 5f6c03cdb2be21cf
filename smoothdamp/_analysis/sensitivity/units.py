"""Distances as they are shown: in the game's units, in degrees, or in pixels."""

import math
from typing import NamedTuple

from ..._base import checks


class Units(NamedTuple):
    name: str = "units"
    per_unit: float = 1.0

    def in_pixels(self, pixels_per_unit: float | None) -> "Units":
        if pixels_per_unit is None:
            return self
        return Units("pixels", checks.number("pixels_per_unit", pixels_per_unit, checks.POSITIVE))

    def number(self, distance: float, digits: int = 3) -> str:
        shown = distance * self.per_unit
        if not math.isfinite(shown):
            return "n/a" if math.isnan(shown) else "infinite"
        return f"{shown:,.0f}" if 10**digits <= abs(shown) < 1e9 else f"{shown:.{digits}g}"

    def __call__(self, distance: float) -> str:
        return f"{self.number(distance)} {self.name}"


class Sentence(NamedTuple):
    """Text with a {} for each distance, since the units are chosen later."""

    text: str
    distances: tuple[float, ...] = ()

    def in_units(self, units: Units) -> str:
        return self.text.format(*(units(distance) for distance in self.distances))
