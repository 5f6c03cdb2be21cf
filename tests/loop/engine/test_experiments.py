"""Each experiment fails for a fault in its own stage."""

import pytest

import smoothdamp as sd
from smoothdamp.loop import Body, Camera, Component, Engine, FixedStep, Interpolator, Render
from smoothdamp.timed import Timed
from tests.loop.engines import ANIMATION, FAULTY, HEALTHY, chase

PHYSICS = FixedStep(Body("body"))
DRAWN = Interpolator("drawn", "body")
CAMERA = Camera("camera", "drawn", smoother="exact")
RENDER = Render("drawn", camera="camera")


def outcomes(verdict):
    return [experiment.passed for experiment in verdict.experiments]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("order", "stage", "passed"),
    [
        ([ANIMATION, PHYSICS, DRAWN, CAMERA, RENDER], None, [True, True, True, True]),
        ([ANIMATION, PHYSICS, DRAWN, RENDER, CAMERA], "render", [False, False, True, True]),
        (
            [ANIMATION, FixedStep(Body("body"), CAMERA), DRAWN, RENDER],
            "camera",
            [True, False, True, True],
        ),
        (
            [ANIMATION, PHYSICS, Interpolator("drawn", "body", "none"), CAMERA, RENDER],
            "character",
            [True, True, False, True],
        ),
        ([PHYSICS, DRAWN, CAMERA, RENDER, ANIMATION], "animation", [True, True, True, False]),
    ],
)
def test_the_verdict_points_to_the_stage_with_the_planted_fault(order, stage, passed, seed):
    verdict = Engine(*order).experiments(seed=seed)
    assert outcomes(verdict) == passed
    assert verdict.stage == stage
    assert (f"The {stage} stage is at fault" if stage else "No stage is at fault") in str(verdict)


def test_the_healthy_engine_passes_and_the_faulty_one_does_not():
    assert outcomes(HEALTHY.experiments()) == [True] * 4
    assert outcomes(FAULTY.experiments()) == [None, None, False, True]


def test_a_fixed_step_camera_passes_once_it_is_interpolated():
    physics = FixedStep(Body("body"), Camera("rig", "body"))
    engine = Engine(physics, DRAWN, Interpolator("camera", "rig"), RENDER)
    assert outcomes(engine.experiments()) == [True, True, True, None]


def test_they_catch_a_character_whose_timestamps_lie():
    hero = Component("hero", lambda tick: Timed(tick.value.value + 1 / 60, tick.end))
    engine = Engine(hero, Render("hero"))
    assert engine.run().findings == []
    assert engine.experiments().stage == "character"


def test_they_catch_a_tight_camera_whose_lag_depends_on_dt():
    verdict = chase(smoother="unity", smooth_time=0.05).experiments()
    assert verdict.stage == "camera"
    assert "'exact'" in str(verdict)
    assert chase(smoother="exact", smooth_time=0.05).experiments().stage is None


@pytest.mark.parametrize(("read_first", "stage"), [(False, None), (True, "camera")])
def test_they_run_on_your_own_vector_components(read_first, stage):
    def carry(tick):
        target = tick.read("hero").value
        previous, tick.state["target"] = tick.state.get("target", target), target
        return Timed(previous if read_first else target, tick.end)

    hero = Component("hero", lambda tick: tick.value.integrate([1, 2, 0], tick.dt), [0, 0, 0])
    engine = Engine(hero, Component("rig", carry, [0, 0, 0]), Render("hero", camera="rig"))
    assert engine.experiments().stage == stage


def test_a_fault_between_sound_stages_is_not_passed_over():
    verdict = Engine(PHYSICS, CAMERA, DRAWN, RENDER).experiments()
    assert verdict.stage is None
    assert "see run()" in str(verdict)


def test_pauses_are_no_fault():
    dt = sd.timing.Recorded([0.01, 0, 0.03, 0.017, 0, 0])
    assert outcomes(HEALTHY.experiments(dt=dt)) == [True] * 4


@pytest.mark.parametrize("settings", [{"dt": 1 / 60}, {"duration": 0.3}])
def test_frames_that_could_show_nothing_are_refused(settings):
    with pytest.raises(ValueError, match="Unsteady"):
        HEALTHY.experiments(**settings)


def test_a_camera_that_a_pause_turns_to_nan_is_not_blamed_on_the_render():
    verdict = chase(smoother="unity").experiments(dt=sd.timing.Recorded([0, 0.01, 0.03]))
    assert verdict.stage == "camera"
    assert "NaN" in str(verdict)
