"""A figure that is shown in an image widget."""

import io
from typing import Any

import ipywidgets as widgets
import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


class Screen:
    """pyplot does not know the figure, so a notebook never shows it a second time.

    Margins are fixed, since a layout engine would draw everything twice.
    """

    def __init__(self, height: float = 3.7) -> None:
        # The axes' own colour, so that the text can be read in a page of any theme.
        background = matplotlib.rcParams["axes.facecolor"]
        self.figure = Figure(figsize=(9.6, height), dpi=100, facecolor=background)
        self.figure.set_layout_engine("none")
        self.canvas: Any = FigureCanvasAgg(self.figure)
        # With the usual margin, a full width would overflow and bring a scroll bar.
        layout = {"max_width": "960px", "width": "100%", "margin": "0"}
        self.widget = widgets.Image(format="png", layout=layout)

    def send(self) -> None:
        """Shows what is on the canvas."""
        file = io.BytesIO()
        pixels = Image.frombuffer("RGBA", self.canvas.get_width_height(), self.canvas.buffer_rgba())
        pixels.convert("RGB").save(file, "png", compress_level=1)
        self.widget.value = file.getvalue()
