"""Output files, written whole or not at all."""

import contextlib
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from ..plot import Drawing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+\.?\d*(e[+-]?\d+)?")


def check_destinations(**paths: Path | None) -> None:
    """Finds out before the work, rather than after it, that a file cannot be written."""
    given = {f"--{option}": path for option, path in paths.items() if path is not None}
    for option, path in given.items():
        if path.is_dir():
            raise ValueError(f"{option} must be a file, but {path} is a folder")
        if not path.parent.is_dir():
            raise ValueError(f"{option} cannot be {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ValueError(f"{option} cannot be {path}: it may not be written to")
    if len({os.path.realpath(path) for path in given.values()}) < len(given):
        raise ValueError(f"{' and '.join(given)} must be different files")


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # a pipe or a device cannot be swapped for another
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".smoothdamp-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def write_csv(table: "pd.DataFrame", path: Path) -> None:
    text = {name: table[name].map(inert) for name in table.select_dtypes(exclude=["number", bool])}
    with _replacing(path) as stream:
        table.assign(**text).to_csv(stream, index=False, lineterminator="\n")  # type: ignore[arg-type, unused-ignore]


def write_png(drawing: "Drawing", path: Path) -> None:
    from matplotlib import pyplot

    try:
        with _replacing(path) as stream:
            drawing.figure.savefig(stream, format="png", dpi=130)
    finally:
        pyplot.close(drawing.figure)


def draw_off_screen() -> None:
    """A command only saves pictures, and must work where there is no display."""
    import matplotlib

    matplotlib.use("agg")
