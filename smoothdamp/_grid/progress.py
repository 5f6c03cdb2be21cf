"""A progress bar that appears only once the work has turned out to be long."""

import importlib.util
import sys
import time
from typing import Any

_PATIENCE = 0.5  # seconds


class Progress:
    """`wanted` is True for a bar in any case, False for none, and None for one if it helps."""

    def __init__(self, runs: int, wanted: bool | None) -> None:
        self._runs = runs
        self._done = 0.0
        self._bar: Any = None
        self._keep = bool(wanted)
        self._watched = wanted or (wanted is None and _someone_watches())
        self._due = time.monotonic() + (0 if wanted else _PATIENCE)

    def advance(self, share: float) -> None:
        self._done += share
        if self._bar is None and self._watched and time.monotonic() >= self._due:
            self._bar = _bar_class()(
                total=self._runs,
                initial=self._runs_done(),
                unit=" runs",
                unit_scale=self._runs > 9999,
                desc="sweep",
                leave=self._keep,
            )
        if self._bar is not None:
            self._bar.update(self._runs_done() - self._bar.n)

    def _runs_done(self) -> int:
        return min(round(self._done * self._runs), self._runs)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def _someone_watches() -> bool:
    return _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())


def _bar_class() -> Any:
    if _in_notebook() and importlib.util.find_spec("ipywidgets"):
        from tqdm import auto

        return auto.tqdm
    from tqdm import std

    return std.tqdm
