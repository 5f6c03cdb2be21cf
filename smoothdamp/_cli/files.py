"""Output files, written whole or not at all."""

import contextlib
import itertools
import os
import re
import secrets
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from ..plot import Drawing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+\.?\d*(e[+-]?\d+)?")


def check_destinations(read: Iterable[str | Path], **paths: Path | None) -> None:
    """Finds out before the work that a file cannot be written, or is one that the command reads."""
    given = {f"--{option}": path for option, path in paths.items() if path is not None}
    for option, path in given.items():
        if path.is_dir():
            raise ValueError(f"{option} must be a file, but {path} is a folder")
        if not path.parent.is_dir():
            raise ValueError(f"{option} cannot be {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ValueError(f"{option} cannot be {path}: it may not be written to")
    for (option, path), source in itertools.product(given.items(), read):
        if _same_file(path, Path(source)):
            raise ValueError(f"{option} cannot be {path}: that would overwrite the input {source}")
    for one, other in itertools.combinations(given, 2):
        if _same_file(given[one], given[other]):
            raise ValueError(f"{one} and {other} must be different files")


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    # A file that is yet to be made has only its name, in which these two systems ignore case.
    spelling = str.casefold if sys.platform in ("win32", "darwin") else os.path.normcase
    return spelling(os.path.realpath(one)) == spelling(os.path.realpath(other))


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
