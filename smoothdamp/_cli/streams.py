"""Standard output and error, made to behave alike on every platform."""

import contextlib
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from typing import Any, TextIO


class _Stream:
    """Raises BrokenPipeError for a closed pipe, which Windows calls an invalid argument."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe has a code page such as cp1252, which lacks most characters.
            stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._noticing_a_closed_pipe():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._noticing_a_closed_pipe():
            self._stream.flush()

    @contextlib.contextmanager
    def _noticing_a_closed_pipe(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and self._is_pipe()):
                # What is left in the buffer would fail again when Python exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
                raise BrokenPipeError from error
            raise

    def _is_pipe(self) -> bool:
        return stat.S_ISFIFO(os.fstat(self._stream.fileno()).st_mode)


@contextlib.contextmanager
def portable_streams() -> Iterator[None]:
    """Any character can be printed inside, and a closed pipe is a BrokenPipeError by the end."""
    output: Any = _Stream(sys.stdout)
    errors: Any = sys.stderr and _Stream(sys.stderr)  # None if it was closed at the start
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        try:
            yield
        finally:
            output.flush()
