"""Output that is piped, as Windows pipes it. Each case is staged so that it runs on Linux too."""

import errno
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from smoothdamp._cli import export, main


@pytest.fixture
def run_in_cp1252(tmp_path, monkeypatch):
    folder = tmp_path / "Łukasz 山田"
    folder.mkdir()
    monkeypatch.chdir(folder)
    times = np.random.default_rng(0).uniform(0.005, 0.05, 300).cumsum()
    rows = [f"{time},{2 * time}\n" for time in times]
    (folder / "log.csv").write_text("time,камера\n" + "".join(rows), "utf-8")

    def run(line):
        output = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n")
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", output)
            assert main(line.split()) == 0
        return output.buffer.getvalue().decode("cp1252")

    return run


def test_a_character_that_the_output_lacks_is_escaped(run_in_cp1252):
    printed = run_in_cp1252("jitter log.csv")
    assert r"\u0141ukasz \u5c71\u7530" in printed
    assert r"\u043a\u0430\u043c\u0435\u0440\u0430" in printed


def test_json_and_csharp_lose_nothing_in_a_code_page(run_in_cp1252):
    record = json.loads(run_in_cp1252("jitter log.csv --json"))
    assert "Łukasz 山田" in record["png"]
    assert "камера" in str(record)
    assert run_in_cp1252("export csharp") == export.csharp_source()


# The long one fails while it prints, and the short one only when it is flushed.
@pytest.mark.parametrize("line", ["export csharp", "--version"])
def test_a_closed_pipe_ends_a_command_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "smoothdamp", *line.split()]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, env=buffered)
    assert (done.returncode, done.stderr) == (141, b"")


def refuse(*_):
    raise OSError(errno.EINVAL, "Invalid argument")


class RefusingFile(io.FileIO):
    write = refuse


@pytest.fixture
def pipe():
    reader, writer = os.pipe()
    yield writer
    os.close(reader)


def export_to(file, monkeypatch):
    with io.TextIOWrapper(file) as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        return main(["export", "csharp"])


def test_an_invalid_argument_from_a_pipe_means_that_it_is_closed(pipe, monkeypatch, capsys):
    assert export_to(RefusingFile(pipe, "w"), monkeypatch) == 141
    assert capsys.readouterr().err == ""


def test_an_invalid_argument_from_redirected_output_is_an_error(tmp_path, monkeypatch, capsys):
    assert export_to(RefusingFile(tmp_path / "Smooth.cs", "w"), monkeypatch) == 2
    assert "Invalid argument" in capsys.readouterr().err


def test_an_invalid_argument_from_another_file_is_an_error(pipe, monkeypatch, capsys):
    monkeypatch.setattr(export, "csharp_source", refuse)
    assert export_to(io.FileIO(pipe, "w"), monkeypatch) == 2
    assert "Invalid argument" in capsys.readouterr().err
