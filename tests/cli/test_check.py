"""`smoothdamp check`, and the guide that shows it."""

import re
import sys

import pytest

import smoothdamp as sd
from smoothdamp._cli import main
from tests.helpers import run_python
from tests.manual.test_docs import ROOT, blocks

GUIDE = ROOT / "docs" / "testing.md"


def verdicts(printed):
    return dict(line.split() for line in printed.split("\n\n")[0].splitlines()[1:])


@pytest.mark.slow
@pytest.mark.parametrize("name", sd.smoothers())
def test_the_guides_table_is_what_the_checks_find(name, capsys):
    status = main(["check", name])
    found = verdicts(capsys.readouterr().out)
    guide = GUIDE.read_text("utf-8")
    assert f"| smoother | {' | '.join(found)} |" in guide
    assert f"| `{name}` | {' | '.join(found.values())} |" in guide
    assert status == ("FAIL" in found.values())


@pytest.mark.slow
def test_the_guides_test_file_passes_without_a_plugin(tmp_path):
    (example,) = blocks(GUIDE, "python")
    (tmp_path / "test_camera.py").write_text(example)
    finished = run_python(
        "import pytest; pytest.main(['-q'])",
        cwd=tmp_path,
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
        CI="1",  # makes Hypothesis repeat itself
    )
    assert re.search(rf"^{example.count('def test_')} passed", finished.stdout, re.M), (
        finished.stdout
    )


def test_a_function_in_a_file_is_checked_and_may_import_its_neighbours(tmp_path, capsys):
    (tmp_path / "neighbour_of_mine.py").write_text("from tests.testing.planted import ramp\n")
    (tmp_path / "mine.py").write_text(
        "from neighbour_of_mine import ramp\n"
        "def snap(x, g, v, time, limit, dt): return (g if dt else x), 0\n"
        "if __name__ == '__main__': raise SystemExit\n"
    )
    search_path = sys.path.copy()
    narrowing = ["--max-speed", "inf", "--smooth-time", "0.05:0.1", "--fps", "60"]
    assert main(["check", f"{tmp_path / 'mine.py'}:snap", *narrowing]) == 0
    found = verdicts(capsys.readouterr().out)
    assert [name for name in found if found[name] != "pass"] == [
        "respects_max_speed",
        "frame_rate_independent",
    ]
    assert sys.path == search_path


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["unty"], "Did you mean 'unity'"),
        (["mine.py"], "name the function too"),
        (["gone.py:smooth"], "'gone.py' is not a file"),
        (["mine.py:smoth"], "Did you mean 'smooth'"),
        (["mine.py:smooth"], "must take the target"),
        (["mine.py:faulty"], "unsupported operand"),
        (["broken.py:smooth"], "running broken.py raised SyntaxError"),
        (["unity", "--fps", "fast"], "not a number or LOW:HIGH"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "def smooth(x): return x\ndef faulty(x, g, v, time, limit, dt): return x + None\n"
    )
    (tmp_path / "broken.py").write_text("def smooth(\n")
    assert main(["check", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
