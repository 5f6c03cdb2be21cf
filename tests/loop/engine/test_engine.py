"""Describing a loop, and what its parts do."""

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp.loop import (
    Animation,
    Body,
    Camera,
    Component,
    DrivenBody,
    Engine,
    FixedStep,
    Gameplay,
    Interpolator,
    Render,
)
from smoothdamp.timed import TimeMismatch
from tests.loop.engines import ANIMATION, FAULTY, HEALTHY, chase

BODY, RENDER = Body("body"), Render("body")


def test_an_engine_prints_as_an_indented_list():
    assert str(FAULTY).splitlines() == [
        "each frame",
        "  - animation (keyframes)",
        "  - each fixed step of 20 ms, past the frame's end",
        "    - physics (body under PD control; reads animation, gameplay)",
        "  - gameplay (game code)",
        "  - render (draws the frame; reads physics)",
    ]


def test_it_records_who_read_what_at_which_time():
    updates = [u for u in FAULTY.run(dt=0.03).updates if u.frame == 0]
    assert [u.part for u in updates] == ["animation", "physics", "physics", "gameplay", "render"]
    second = updates[2]
    assert (second.substep, second.start, second.end) == (1, 0.02, 0.04)
    assert second.reads == (("animation", 0.03), ("gameplay", 0))
    assert updates[-1].reads == (("physics", 0.04),)


def test_a_run_leaves_nothing_behind_for_the_next():
    first, second = (HEALTHY.run(seed=3).drawn["camera"] for _ in range(2))
    assert np.array_equal(first, second)
    assert not np.array_equal(first[:50], HEALTHY.run(seed=4).drawn["camera"][:50])


@pytest.mark.parametrize(
    ("mode", "delay"), [("ahead", 0), ("extrapolate", 0), ("interpolate", 0.02)]
)
def test_a_body_at_constant_speed_is_drawn_on_its_line(mode, delay):
    report = chase(mode, lambda time: 7 * time).run(dt=sd.timing.Unsteady(0.004, 0.05))
    assert abs(report.drawn["drawn"] - 7 * np.maximum(report.time - delay, 0)).max() < 1e-9


@pytest.mark.parametrize("stiffness", [400, 1e9])
def test_a_driven_body_settles_on_a_moving_target_offset_by_its_force(stiffness):
    body = DrivenBody("body", "path", force="wind", stiffness=stiffness)
    physics = FixedStep(body, Animation("path", lambda t: 3 * t), Gameplay("wind", lambda t: 8))
    report = Engine(physics, RENDER).run(dt=0.02)
    assert report.drawn["body"][-1] == pytest.approx(3 * 4 + 8 / stiffness, abs=1e-9)


def test_a_camera_follows_a_vector_component_that_keeps_its_own_state():
    def fall(tick):
        velocity = tick.state.get("velocity", np.array([2.0, 0.0]))
        tick.state["velocity"] = velocity + np.array([0, -10]) * tick.dt
        return tick.value.integrate((velocity + tick.state["velocity"]) / 2, tick.dt)

    ball, camera = Component("ball", fall, initial=[0, 5]), Camera("camera", "ball")
    report = Engine(ball, camera, Render("ball", camera="camera")).run()
    time = report.time
    assert report.drawn["ball"] == pytest.approx(np.column_stack([2 * time, 5 - 5 * time**2]))
    assert report.drawn["camera"][-1, 0] == pytest.approx(2 * (time[-1] - 0.2), abs=0.05)
    assert report.findings == []


def test_mixing_two_times_in_your_own_code_says_where():
    spring = Component("spring", lambda tick: tick.read("animation") - tick.value)
    with pytest.raises(TimeMismatch) as error:
        Engine(ANIMATION, spring, Render("spring")).run()
    assert error.value.__notes__ == ["in the update of 'spring', in frame 0"]


def run_own(update):
    return Engine(BODY, Component("mine", update), RENDER).run()


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda: Engine(BODY), ValueError, "one Render"),
        (lambda: Engine([BODY, RENDER]), TypeError, "argument of its own"),
        (lambda: Engine(BODY, Render("bdoy")), ValueError, "Did you mean 'body'"),
        (lambda: Engine(BODY, Body("body"), RENDER), ValueError, "two parts are named"),
        (lambda: Engine(FixedStep(BODY), FixedStep(BODY), RENDER), ValueError, "at most one"),
        (lambda: Engine(BODY, RENDER, clock="late"), TypeError, "clock"),
        (lambda: Engine(BODY, Interpolator("i", "body"), RENDER), ValueError, "nothing to interp"),
        (
            lambda: Engine(FixedStep(BODY), Interpolator("i", "body", "ahead"), RENDER),
            ValueError,
            "ahead=True",
        ),
        (lambda: Engine(BODY, RENDER, clock=sd.loop.Clock(max_substeps=2)), ValueError, "no Fixed"),
        (lambda: FixedStep(RENDER), ValueError, "once a frame"),
        (lambda: FixedStep(), ValueError, "at least one"),
        (lambda: FixedStep(BODY, fixed_dt=0), ValueError, "fixed_dt"),
        (lambda: Render(), ValueError, "at least one"),
        (lambda: Render(BODY), TypeError, "name of a part"),
        (lambda: Body(sd.inputs.Sine(1)), TypeError, "Body's name"),
        (lambda: Body("body", "fast"), TypeError, "motion"),
        (lambda: Interpolator("i", "body", "interpolated"), ValueError, "Did you mean"),
        (lambda: DrivenBody("b", "a", damping=-1), ValueError, "damping"),
        (lambda: Camera("c", "body", smoother="unty"), ValueError, "Did you mean 'unity'"),
        (lambda: Gameplay("g", 3), TypeError, "rule"),
        (lambda: run_own(lambda tick: 1.0), TypeError, "must return a Timed"),
        (lambda: run_own(lambda tick: tick.read("bod")), ValueError, "Did you mean 'body'"),
        (lambda: HEALTHY.run(dt=0), ValueError, "dt"),
        (lambda: HEALTHY.run(duration=1e5), ValueError, "limit is 2,000,000"),
    ],
)
def test_a_mistake_is_refused_in_words(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake()
