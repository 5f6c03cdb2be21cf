"""The property checks on C#."""

import pytest

import smoothdamp as sd
from smoothdamp import testing


def test_the_rounding_of_an_offset_is_no_asymmetry(script):
    camera = script(
        "public Vector3 offset = new Vector3(0, 2, -10); void LateUpdate() { transform.position = "
        "Vector3.Lerp(transform.position, target.position + offset, 0.125f); }"
    )
    testing.assert_symmetric(camera, components=3)
    with pytest.raises(AssertionError, match="it moved"):
        testing.assert_survives_pause(camera, components=3)


def test_a_method_is_identified_unless_it_keeps_state(write):
    file = write(
        "static float Ease(float current, float target, float smoothTime, float dt) => "
        "Mathf.Lerp(current, target, dt / smoothTime);"
        "static float Mean(float current, float target, ref int calls) => "
        "current + (target - current) / ++calls;"
    )
    assert testing.identify(sd.load_smoother(f"{file}:Follow.Ease")) == ["lerp"]
    with pytest.raises(TypeError, match="keeps state"):
        testing.identify(sd.load_smoother(f"{file}:Follow.Mean"))
