"""The update diagram is drawn from the recorded reads."""

import pytest
from matplotlib.colors import same_color
from matplotlib.figure import Figure

import smoothdamp as sd
from smoothdamp.plot._style import RED
from tests.loop.engines import FAULTY, HEALTHY


def draw(report, frame=None):
    drawing = report.plot(frame, ax=Figure().subplots())
    drawing.figure.draw_without_rendering()
    return drawing


def ends(arrow):
    return [coordinate for point in arrow._posA_posB for coordinate in point]


def test_arrows_run_between_the_recorded_times_and_rows():
    drawing = draw(FAULTY.run(dt=0.03), 0)
    labels = [label.get_text() for label in drawing.axes[0].get_yticklabels()]
    assert labels == ["animation", "physics (fixed)", "gameplay", "render"]
    expected = {
        "physics update 1": [20, 1, 40, 1],
        "physics reads animation 0": [30, 0, 0, 1],
        "physics reads gameplay 1": [0, 2, 20, 1],
        "render reads physics 0": [40, 1, 30, 3],
    }
    for name, where in expected.items():
        assert ends(drawing.artists[name]) == pytest.approx(where)
    assert drawing.artists["frame end"].get_xdata()[0] == pytest.approx(30)


def test_a_healthy_engines_reads_are_upright_but_for_its_interpolators():
    artists = draw(HEALTHY.run()).artists
    reads = {name: ends(arrow) for name, arrow in artists.items() if " reads " in name}
    slanted = {name.split()[0] for name, (x, _, to, _) in reads.items() if abs(x - to) > 1e-6}
    assert slanted == {"pose", "drawn"}
    assert "physics reads pose 1" in reads


def red_arrows(report):
    arrows = {name: a for name, a in draw(report).artists.items() if hasattr(a, "get_edgecolor")}
    return {name[:-2] for name, arrow in arrows.items() if same_color(arrow.get_edgecolor(), RED)}


def test_only_what_is_at_fault_is_red():
    assert red_arrows(HEALTHY.run()) == set()
    assert draw(HEALTHY.run()).axes[0].get_title().startswith("No timing faults")
    car, camera = sd.loop.Body("car"), sd.loop.Camera("camera", target="car")
    rough = sd.loop.Engine(sd.loop.FixedStep(car), camera, sd.loop.Render("car", camera="camera"))
    assert red_arrows(rough.run()) == {"camera reads car", "render reads car"}


def test_a_frame_outside_the_run_and_a_wrong_result_are_refused():
    with pytest.raises(ValueError, match="frame must be a whole number from 0 to 239"):
        FAULTY.run(dt=1 / 60).plot(240)
    with pytest.raises(TypeError, match=r"Engine\.run"):
        sd.plot.update_diagram(FAULTY)
