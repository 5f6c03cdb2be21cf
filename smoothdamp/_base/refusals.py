"""Tells an error that reports bad input from one that is a bug of ours."""

import dis


def is_refusal(error: Exception) -> bool:
    """Whether this is a ValueError, TypeError or ImportError from a `raise` in this package.

    NumPy and Python raise the same types when we misuse them, so the type alone cannot tell. Where
    the error began can, and no check has to remember to raise a special class.
    """
    if not isinstance(error, ValueError | TypeError | ImportError) or not error.__traceback__:
        return False
    origin = error.__traceback__
    while origin.tb_next:
        origin = origin.tb_next
    package = origin.tb_frame.f_globals.get("__name__", "").partition(".")[0]
    instruction = dis.opname[origin.tb_frame.f_code.co_code[origin.tb_lasti]]
    return package == "smoothdamp" and instruction == "RAISE_VARARGS"


def is_from_smoother(error: Exception) -> bool:
    """Whether the user's own smoother raised it. The code that calls one adds this note."""
    return any("smoother was called" in note for note in getattr(error, "__notes__", ()))
