"""The file that `smoothdamp export csharp` prints, compiled by Mono and held against the core."""

import itertools
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import smoothdamp as sd
from smoothdamp._cli import main
from tests.helpers import assert_same_bits, assert_same_step
from tests.manual.test_docs import ROOT, blocks

SOURCE = Path(sd.__file__).parent / "csharp" / "Smooth.cs"
SUPPORT = Path(__file__).parent / "csharp"

# Driver.cs's name for a method: the core's kernel and smoother, and the number of components.
METHODS = {
    "Exact": (sd.smooth_damp, "exact", 1),
    "ExactAngle": (sd.smooth_damp_angle, "exact", 1),
    "Vector2": (sd.smooth_damp_vector, "exact", 2),
    "Vector3": (sd.smooth_damp_vector, "exact", 3),
    "MovingTargetGems": (sd.smooth_damp, "moving_target_gems", 1),
    "MovingTargetGemsAngle": (sd.smooth_damp_angle, "moving_target_gems", 1),
}
each_exact = pytest.mark.parametrize("method", list(METHODS)[:4])
each_gems = pytest.mark.parametrize("method", list(METHODS)[4:])


class Calls(NamedTuple):
    """A row for each call, in float32. The first four have three columns, the rest one."""

    x: np.ndarray
    g: np.ndarray
    p: np.ndarray
    v: np.ndarray
    T: np.ndarray
    S: np.ndarray
    dt: np.ndarray

    def having(self, **values):
        return self._replace(**{k: np.full_like(getattr(self, k), a) for k, a in values.items()})


def seeded(count=3000):
    rng = np.random.default_rng(4)

    def decades(low, high):
        return 10 ** rng.uniform(low, high, (count, 1))

    size, T = decades(-2, 3), decades(-3, 1)
    x, gap, shift, stride = size * rng.normal(size=(4, count, 3))
    p = x + gap * decades(-2, 0)
    S = np.where(rng.random((count, 1)) < 0.3, np.inf, size / T * decades(-2, 1))
    columns = (
        x,
        p + shift * decades(-3, 0),
        p,
        stride / T * decades(-2, 0),
        T,
        S,
        T * decades(-5, 3),
    )
    return Calls(*map(np.float32, columns))


def grid(places, velocities, smooth_times, speeds, dts):
    """Every combination. The other two components come from other rows."""
    rows = itertools.product(places, places, places, velocities, smooth_times, speeds, dts)
    columns = np.float32(list(rows)).T
    rng = np.random.default_rng(4)
    vectors = [np.stack([a, rng.permutation(a), rng.permutation(a)], 1) for a in columns[:4]]
    return Calls(*vectors, *columns[4:, :, None])


def thin():
    """Ties: on the target, on the limit, on a half turn, and on the seam of the series."""
    places = [0, -0.0, 1, -1, 180, -540]
    return grid(places, [0, 2, -2], [-1, 0, 0.5], [-1, 0, 2, np.inf], [-0.01, 0, 1 / 60, 0.25, 1])


def extreme():
    odd = [1e-45, 3e38, np.inf, np.nan]
    return grid([1, -3e38, np.inf, np.nan], [0, 3e38], [1, *odd], [1, *odd], [1, *odd])


def compile_with_smooth(output, *arguments):
    if not (shutil.which("mcs") and shutil.which("mono")):
        pytest.skip("needs Mono (on Debian, the packages mono-mcs and mono-runtime)")
    options = ["-langversion:6", "-warnaserror", "-optimize", f"-out:{output}"]
    subprocess.run(["mcs", *options, SOURCE, SUPPORT / "UnityEngine.cs", *arguments], check=True)


@pytest.fixture(scope="module")
def csharp(tmp_path_factory):
    """Runs calls in C#. Every run also checks that they allocate nothing."""
    program = tmp_path_factory.mktemp("csharp") / "Driver.exe"
    compile_with_smooth(program, SUPPORT / "Driver.cs")

    def run(method, calls, optimization="float32", prefix=""):
        command = ["mono", f"-O={optimization}", program, prefix + method]
        rows = np.hstack(calls).tobytes()
        # The timeout is for a hang, not a measure of speed.
        done = subprocess.run(command, input=rows, stdout=subprocess.PIPE, timeout=120, check=True)
        steps = np.frombuffer(done.stdout, np.float32).reshape(len(calls.x), 2, 3)
        return steps.transpose(1, 0, 2)[..., : METHODS[method][2]]

    return run


def core(method, calls):
    kernel, smoother, count = METHODS[method]
    x, g, p, v = (a[:, :count] for a in calls[:4])
    T, S, dt = (a if count == 1 else a[:, 0] for a in calls[4:])
    return kernel(x, g, v, T, S, dt=dt, previous_target=p, smoother=smoother, precision="mono")


def assert_within_a_float(actual, expected, slack=(0, 0)):
    """Both sides work in double, so they differ only in which way the last store rounds."""
    for ours, theirs, extra in zip(actual, expected, slack, strict=True):
        error = np.abs(np.float64(ours) - theirs)
        assert np.max(error / (np.spacing(np.abs(theirs)) + np.float64(extra))) <= 1


def test_export_prints_the_file(capsys):
    assert main(["export", "csharp"]) == 0
    assert capsys.readouterr().out == SOURCE.read_text("ascii")


def test_export_refuses_another_language_and_names_its_own(capsys):
    assert main(["export", "rust"]) == 2
    printed = capsys.readouterr()
    assert (printed.out, "csharp" in printed.err) == ("", True)


def test_the_manuals_example_compiles(tmp_path):
    (example,) = blocks(ROOT / "docs" / "switching.md", "csharp")
    (tmp_path / "Example.cs").write_text(example)
    compile_with_smooth(tmp_path / "Example.dll", "-target:library", tmp_path / "Example.cs")
    assert (tmp_path / "Example.dll").exists()


@each_gems
@pytest.mark.parametrize("optimization", ["float32", "-float32"])
def test_moving_target_gems_has_monos_bits_however_floats_are_evaluated(
    csharp, method, optimization
):
    calls = Calls(*map(np.vstack, zip(seeded(), thin(), extreme(), strict=True)))
    assert_same_step(csharp(method, calls, optimization), core(method, calls))


@each_exact
@pytest.mark.parametrize("make", [seeded, thin])
def test_exact_is_within_a_float_of_the_core(csharp, method, make):
    calls = make()
    # A result that cancels to nearly 0 keeps the rounding of the doubles that made it.
    T = np.where(calls.T > 0, calls.T, 1)
    scale = np.abs(np.hstack([*calls[:3], calls.v * T])).max(axis=1, keepdims=True)
    slack = 1e-12 * scale, 1e-12 * scale / T
    assert_within_a_float(csharp(method, calls), core(method, calls), slack)


@each_exact
@pytest.mark.parametrize("dt", [1e-30, 1e-12, 1e-7])
def test_exact_keeps_its_digits_when_the_target_jumps_in_a_tiny_frame(csharp, method, dt):
    calls = seeded(200).having(x=0, p=0, v=0, S=np.inf, dt=dt)
    assert_within_a_float(csharp(method, calls), core(method, calls))


@each_exact
def test_exact_keeps_its_state_in_a_pause_and_jumps_without_a_smooth_time(csharp, method):
    for calls in seeded(200).having(dt=0), seeded(200).having(T=0):
        assert_same_step(csharp(method, calls), core(method, calls))


def test_exact_from_rest_never_passes_a_still_target(csharp):
    calls = seeded().having(g=1e-20, p=1e-20, v=0)
    position, _ = csharp("Exact", calls)
    assert np.all((position - np.float64(calls.g[:, :1])) * calls.x[:, :1] >= 0)


@pytest.mark.parametrize("method", ["Exact", "Vector3"])
def test_exact_returns_from_any_floats_and_hides_no_nan(csharp, method):
    calls = extreme()
    position, _ = csharp(method, calls)
    poisoned = np.isnan(np.hstack([a[:, :1] for a in calls if a is not calls.S])).any(axis=1)
    assert np.isnan(position[poisoned, 0]).all()


@pytest.mark.parametrize("method", METHODS)
def test_the_defaults_are_no_limit_and_the_engines_frame_time(csharp, method):
    calls = seeded(200).having(S=np.inf)
    assert_same_bits(csharp(method, calls, prefix="Default"), csharp(method, calls))
