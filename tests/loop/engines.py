"""Update orders that several tests share."""

import numpy as np

import smoothdamp as sd
from smoothdamp.loop import (
    Animation,
    Body,
    Camera,
    DrivenBody,
    Engine,
    FixedStep,
    Gameplay,
    Interpolator,
    Render,
)

ANIMATION = Animation("animation", sd.inputs.Sine(0.5))
GAMEPLAY = Gameplay("gameplay", lambda time: 20 * np.sin(3 * time))

FAULTY = Engine(
    ANIMATION,
    FixedStep(DrivenBody("physics", "animation", force="gameplay"), ahead=True),
    GAMEPLAY,
    Render("physics"),
)
HEALTHY = Engine(
    ANIMATION,
    FixedStep(
        Interpolator("pose", "animation"),
        DrivenBody("physics", "pose", force="gameplay"),
        GAMEPLAY,
        ahead=True,
    ),
    Interpolator("drawn", "physics", "ahead"),
    Camera("camera", "drawn", smoother="exact"),
    Render("drawn", camera="camera"),
)


def chase(mode="ahead", motion=None, clock=None, **camera):
    """A camera behind an interpolated body."""
    return Engine(
        FixedStep(Body("body", motion), ahead=mode == "ahead"),
        Interpolator("drawn", "body", mode),
        Camera("camera", "drawn", **camera),
        Render("drawn", camera="camera"),
        clock=clock or sd.loop.Clock(),
    )


def found(report):
    return [(finding.kind, finding.part, finding.source) for finding in report.findings]
