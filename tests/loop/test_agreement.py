"""The vectorised form against the same game made of components."""

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp import loop

UNSTEADY = sd.timing.Unsteady(1 / 200, 1 / 15)
GAMES = [
    {"dt": 1 / 50},
    {"dt": 1 / 150, "motion": np.cos},
    {"dt": 1 / 24, "fixed_dt": 1 / 120, "smoother": "moving_target"},
    {"dt": UNSTEADY, "seed": 3, "smoother": "exact", "motion": sd.inputs.Sine(1), "max_speed": 4},
    {"dt": UNSTEADY, "clock": loop.Clock(late=True, average=3, time_scale=0.5)},
    {"dt": UNSTEADY, "clock": loop.Clock(max_dt=0.06, max_substeps=2)},
    {"dt": sd.timing.Recorded([0.013, 0, 0.05, 0, 0]), "smoother": "gems"},
]


def engine_for(given):
    mode = given["interpolation"]
    options = {name: given[name] for name in ("smoother", "smooth_time", "max_speed", "precision")}
    fixed, each_frame = (
        [loop.Body("body", given["motion"])],
        [loop.Interpolator("drawn", "body", mode)],
    )
    if given["camera_loop"] == "fixed":
        fixed.append(loop.Camera("camera", "body", **options))
    else:
        each_frame.append(loop.Camera("camera", "drawn", **options))
    return loop.Engine(
        loop.FixedStep(*fixed, fixed_dt=given["fixed_dt"], ahead=mode == "ahead"),
        *each_frame,
        loop.Render("drawn", camera="camera"),
        clock=given["clock"],
    )


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("camera_loop", ["frame", "fixed"])
@pytest.mark.parametrize("mode", ["none", "interpolate", "extrapolate", "ahead"])
def test_simulate_draws_what_the_components_draw(mode, camera_loop, game):
    run = loop.simulate(
        interpolation=mode, camera_loop=camera_loop, duration=0.8, precision="float64", **game
    )
    report = engine_for(run.settings).run(dt=game["dt"], duration=0.8, seed=run.settings["seed"])
    np.testing.assert_array_equal(run.time, report.time)
    np.testing.assert_allclose(run.body, report.drawn["drawn"], rtol=0, atol=1e-11)
    np.testing.assert_allclose(run.camera, report.drawn["camera"], rtol=0, atol=1e-11)
    stepped = [update.frame for update in report.updates if update.part == "body"]
    np.testing.assert_array_equal(run.steps, np.bincount(stepped, minlength=len(run)))
    assert run.lost_time == report.lost_time
    if "clock" not in game:
        started = run.steps.cumsum() > 0
        np.testing.assert_allclose(run.lag[started], report.age["drawn"][started], atol=1e-11)
