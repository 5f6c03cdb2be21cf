import smoothdamp as sd
from smoothdamp.plot._style import RED, colour_of, colours_of


def test_every_built_in_smoother_has_a_colour_of_its_own():
    users = {colour_of(f"camera_{number}") for number in range(100)}
    built_in = {colour_of(name) for name in sd.smoothers()}
    assert len(built_in) == len(sd.smoothers())
    assert not built_in & (users | {RED})


def test_smoothers_in_one_picture_differ_and_the_built_in_ones_keep_their_colours():
    springs = [f"Spring(damping_ratio={ratio})" for ratio in (0.25, 0.5, 1.0, 2.0)]
    names = [*(f"camera_{number}" for number in range(8)), *springs, "unity"]
    colours = colours_of(names)
    assert len(set(colours.values())) == len(names)
    assert colours["unity"] == colour_of("unity")
    assert colours["camera_0"] == colour_of("camera_0")
