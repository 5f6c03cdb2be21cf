"""The map of a camera behind a rigid body, against the same runs on Python components.

The components would take minutes over all 4,400 runs, so they are timed on 20: each physics rate
with each mode, at frame rates spread evenly over the map's. Both times are for one frame.
"""

import itertools

import numpy as np

from smoothdamp import loop

from .stopwatch import Result, Results, race

DTS = 1 / np.arange(21, 241)
FIXED_DTS = 1 / np.array([30, 50, 60, 100, 120])
MODES = ["none", "interpolate", "extrapolate", "ahead"]
# Stepping by 7 keeps the fast frame rates from all going to the fast physics rates.
SAMPLE = [
    (DTS[5::11][7 * index % 20], fixed_dt, mode)
    for index, (fixed_dt, mode) in enumerate(itertools.product(FIXED_DTS, MODES))
]


def on_components(dt: float, fixed_dt: float, mode: str) -> loop.Report:
    return loop.Engine(
        loop.FixedStep(loop.Body("body"), fixed_dt=fixed_dt, ahead=mode == "ahead"),
        loop.Interpolator("drawn", "body", mode),
        loop.Camera("camera", "drawn"),
        loop.Render("drawn", camera="camera"),
    ).run(dt=dt)


def loops() -> Results:
    def ours():
        return loop.sweep(dt=DTS, fixed_dt=FIXED_DTS, interpolation=MODES, progress=False)

    def components():
        return [on_components(*case) for case in SAMPLE]

    result, reports = ours(), components()
    for (dt, fixed_dt, mode), report in zip(SAMPLE, reports, strict=True):
        case = {"dt": dt, "fixed_dt": fixed_dt, "interpolation": mode}
        run, drawn = loop.simulate(**case), report.drawn
        np.testing.assert_allclose(run.body, drawn["drawn"], rtol=0, atol=1e-9)
        np.testing.assert_allclose(run.camera, drawn["camera"], rtol=0, atol=1e-5)
        peak_error = np.abs(drawn["drawn"] - run.truth).max()
        np.testing.assert_allclose(result.peak_error.sel(case), peak_error, rtol=0, atol=1e-9)

    whole_map, sample = race(1, ours, components)
    yield Result(
        "loop.sweep, 5 x 220 rates x 4 modes",
        "components, 20 runs",
        whole_map / (np.rint(4 / DTS).sum() * len(FIXED_DTS) * len(MODES)),
        sample / sum(len(report.time) for report in reports),
        "20",
    )
