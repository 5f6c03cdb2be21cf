"""`exact_stop`, `exact_relative` and `lerp_unclamped`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import smoothdamp as sd
from tests.core.test_exact import states
from tests.helpers import each_precision

RATES = 1 / np.array([20, 30, 60, 240])


def step(smoother, x, g, v, T, S, dt, p, precision="float64"):
    kernel = sd.smooth_damp_vector if np.ndim(x) > 1 else sd.smooth_damp
    return kernel(x, g, v, T, S, dt=dt, smoother=smoother, previous_target=p, precision=precision)


def test_exact_stop_cuts_exacts_move_along_the_way_to_the_target_and_keeps_the_rest(backend):
    x, g, *rest = state = states(500, components=3)
    y, u = step("exact", *state)
    length = np.linalg.norm(g - x, axis=1, keepdims=True)
    way = (g - x) / length
    along = ((y - x) * way).sum(axis=1, keepdims=True)
    excess = along - np.clip(along, 0, length)
    assert 50 < np.count_nonzero(excess) < 450
    stopped = step("exact_stop", x, g, *rest)
    assert_allclose(stopped.position, y - excess * way, atol=1e-12)
    speed = (u * way).sum(axis=1, keepdims=True)
    assert_allclose(stopped.velocity, u - (excess != 0) * speed * way, atol=1e-10)


def test_exact_relative_follows_its_formulas(backend):
    x, g, v, T, S, dt, p = states(500)
    d = np.clip(g - x, -S * T, S * T)
    c, E = d / T, np.exp(-4 * dt / T)
    kept = np.where(c * v > 0, v, 0)
    move, u = c * dt + (kept - c) * (1 - E) * T / 4, c + (kept - c) * E
    reach = d * np.maximum(1, dt / T)
    capped = abs(move) > abs(reach)
    assert capped.any()
    found = step("exact_relative", x, g, v, T, S, dt, p)
    assert_allclose(found.position, x + np.where(capped, reach, move), atol=1e-11)
    assert_allclose(found.velocity, np.where(capped, c, u), atol=1e-11)


@each_precision
@pytest.mark.parametrize("smoother", ["exact_stop", "exact_relative", "lerp_unclamped"])
@pytest.mark.parametrize("axis", [0, 2])
def test_along_one_axis_a_vector_is_the_scalar(backend, precision, smoother, axis):
    x, g, v, T, S, dt, p = states(300)
    g[:20], dt[10:30], T[25:40] = x[:20], 0, 0
    S = S if smoother == "exact_relative" else np.inf
    scalar = step(smoother, x, g, v, T, S, dt, p, precision)
    x, g, v, p = (np.outer(a, np.eye(3)[axis]) for a in (x, g, v, p))
    vector = step(smoother, x, g, v, T, S, dt, p, precision)
    assert np.isfinite(scalar).all()
    assert_array_equal(np.array(vector), np.multiply.outer(np.array(scalar), np.eye(3)[axis]))


@pytest.mark.parametrize(
    ("smoother", "positions"),
    [
        ("unity", [15.69, 16.83, 18.03, 19.08]),
        ("exact", [12.91, 14.54, 16.66, 18.70]),
        ("exact_relative", [19.5] * 4),
    ],
)
def test_only_exact_relative_covers_the_same_ground_under_a_held_key(smoother, positions):
    result = sd.sweep(smoother, input=1, speed=2, smooth_time=0.1, duration=1, dt=RATES)
    assert_allclose(result.final_position, positions, atol=5e-3)


def test_exact_stop_stops_dead_both_ways_at_30_and_60_fps():
    stops = [sd.simulate("exact_stop", dt=dt).stops.tolist() for dt in (0.03333, 0.01667)]
    assert stops == [[42, 104], [81, 201]]


def test_neither_overshoots_at_any_rate_where_exact_does_at_all():
    result = sd.sweep(["exact_stop", "exact_relative", "exact"], dt=1 / np.arange(20, 241))
    for overshoot in (result.overshoot_up, result.overshoot_down):
        assert (overshoot[:2] == 0).all()
        assert (overshoot[2] > 0.01).all()


def test_a_released_key_freezes_moving_target_gems_for_a_frame_but_not_exact_stop():
    speeds = np.r_[np.full(20, 6.0), np.zeros(5)]
    frozen, going = (
        sd.follow(speeds, 0.1, dt=1 / 60, smoother=s, position=0).position
        for s in ("moving_target_gems", "exact_stop")
    )
    assert frozen[20] == frozen[19]
    assert going[20] < going[19]


@pytest.mark.parametrize("target", [1, lambda time: 10 * time], ids=["still", "steady"])
def test_exact_stop_is_exact_behind_a_still_or_steady_target(target):
    run = {"target": target, "smooth_time": 0.3, "duration": 2, "dt": sd.timing.Hitch(1 / 60, 0.5)}
    stopping, free = (sd.simulate(s, **run) for s in ("exact_stop", "exact"))
    assert_array_equal(stopping.end_position, free.end_position)
    assert not stopping.guard.any()


@pytest.mark.parametrize(("fps", "spread"), [(30, 2.96), (60, 3.28), (240, 3.50)])
def test_exact_spreads_a_jump_over_its_frame_unless_the_previous_target_jumps_too(fps, spread):
    run = {"smooth_time": 0.1, "dt": 1 / fps, "duration": 0.1}
    gradual = sd.simulate("exact", target=lambda time: 6.0 * (time > 0), **run)
    assert gradual.end_position[-1] == pytest.approx(spread, abs=5e-3)
    assert sd.simulate("exact", target=6, **run).end_position[-1] == pytest.approx(3.56, abs=5e-3)


def test_an_unclamped_lerp_diverges_in_long_frames():
    run = sd.simulate("lerp_unclamped", target=1, smooth_time=0.05, dt=0.125, duration=0.5)
    assert run.end_position.tolist() == [2.5, -1.25, 4.375, -4.0625]
