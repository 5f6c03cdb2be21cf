"""How the commands show a sweep."""

from pathlib import Path
from typing import TYPE_CHECKING

import smoothdamp as sd

from .._grid.coordinates import describe
from . import files

if TYPE_CHECKING:
    import xarray as xr


def where(values: "xr.DataArray", cell: "xr.DataArray") -> str:
    varying = [str(dim) for dim in values.dims if values.sizes[dim] > 1]
    return " at " * bool(varying) + ", ".join(describe(values, cell, dim) for dim in varying)


def draw_sweep(result: "xr.Dataset", metrics: tuple[str, ...], path: Path) -> str:
    files.draw_off_screen()
    try:
        drawing = sd.plot.sweep(result, metrics)
    except ValueError as error:  # the table stands, though the grid is too large to draw
        return f"No picture: {str(error).partition(':')[0]}."
    files.write_png(drawing, path)
    return f"Saved the picture to {path.absolute()}"
