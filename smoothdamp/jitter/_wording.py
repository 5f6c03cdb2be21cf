"""What a diagnosis says."""

from ._causes import Fit

UNSTEADY_ADVICE = (
    "Log it again, while it moves, at an unsteady frame rate: sleep for a random 0 to 10 ms "
    "in each frame, and now and then for 100 ms."
)
DIGITS_ADVICE = (
    "Log it again with more digits: 9 significant ones for values, and 6 decimals for time."
)
UNEXPLAINED_ADVICE = (
    "Check that it is updated once a frame, after all that it reads, "
    "on the clock that was logged, and not by extrapolation."
)
ADVICE = {
    "constant_dt": "Scale each frame's motion by that frame's dt.",
    "clamped_dt": "Raise or remove the limit on dt, or take a long frame in several steps.",
    "late_dt": "Measure dt before the update that uses it, and read others after they have moved.",
    "fixed_step": "Turn on interpolation, or draw it between its last two steps.",
}


def milliseconds(seconds: float) -> str:
    return f"{float(f'{1000 * seconds:.3g}'):g} ms"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def finding(fits: list[Fit]) -> str:
    best, *others = fits
    rivals = (f" {fit.cause} fits as well: {_describe_fit(fit)}." for fit in others)
    story = _describe_fit(best)
    return f"{story[0].upper()}{story[1:]}.{''.join(rivals)}"


def _describe_fit(fit: Fit) -> str:
    level = milliseconds(fit.level)
    if fit.cause == "fixed_step":
        return f"it moves in fixed steps of {level} ({1 / fit.level:.3g} Hz), not interpolated"
    return {
        "constant_dt": "it moves on by a constant dt, however long the frame is",
        "clamped_dt": f"long frames are clamped to {level}",
        "late_dt": "it moves by the dt of the frame before",
    }[fit.cause]
