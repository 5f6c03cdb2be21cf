"""What inputs and timings share: they are immutable, compare by value, and print as a call."""

import dataclasses
import functools
import hashlib
import math
from typing import Any, ClassVar, dataclass_transform

import numpy as np

from . import checks

_LONGEST_REPR = 256  # samples or frames; a longer recording is summarised


def source(value: object) -> str:
    """Python source for a number or a list of numbers."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, float) and math.isinf(value):
        return f"float('{value}')"
    return repr(value)


def call_source(function: str, first: object, **keywords: object) -> str:
    """Python source for a call to one of our functions, without the keywords that are None."""
    given = [f"{name}={source(value)}" for name, value in keywords.items() if value is not None]
    return f"sd.{function}({', '.join([source(first), *given])})"


def name_of(value: Any) -> str:
    """A smoother's or function's name, or any other value as it prints."""
    if isinstance(value, functools.partial) and not hasattr(value, "__name__"):
        bound = [f"{name}={checks.show(item)}" for name, item in value.keywords.items()]
        parts = [name_of(value.func), *map(checks.show, value.args), *bound]
        return f"partial({', '.join(parts)})"
    return str(getattr(value, "__name__", type(value).__name__) if callable(value) else value)


@dataclass_transform(frozen_default=True)
class Value:
    """A subclass declares its fields as a dataclass does, and checks them in `__post_init__`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    _code: ClassVar[int]  # what the core calls this kind of value

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, repr=False, eq=False)(cls)

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def _check(self, **bounds: checks.Bounds) -> None:
        """Checks these fields, and makes floats of them."""
        for name, allowed in bounds.items():
            label = f"{type(self).__name__}'s {name}"
            object.__setattr__(self, name, checks.number(label, getattr(self, name), allowed))

    def _key(self) -> tuple[Any, ...]:
        return tuple(self._fields().values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self._fields().values())

    def __repr__(self) -> str:
        given = [
            f"{field.name}={source(getattr(self, field.name))}"
            for field in dataclasses.fields(self)
            if field.default is dataclasses.MISSING or getattr(self, field.name) != field.default
        ]
        return f"{type(self).__name__}({', '.join(given)})"


class Recording(Value):
    """A value whose fields are arrays of one length."""

    def _key(self) -> tuple[Any, ...]:
        return tuple((array + 0.0).tobytes() for array in self._fields().values())

    def __len__(self) -> int:
        return len(next(iter(self._fields().values())))

    def _summary(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return super().__repr__() if len(self) <= _LONGEST_REPR else str(self)

    def __str__(self) -> str:
        """Short enough for a label. A digest tells long recordings apart."""
        if len(self) <= 8:
            return super().__repr__()
        digest = hashlib.sha256(b"".join(self._key())).hexdigest()[:8]
        return f"<{type(self).__name__}: {self._summary()}, {digest}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
