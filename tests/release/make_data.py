"""Writes data/ with the release. README.md says how to run it."""

import contextlib
import json
import pickle
import subprocess
import tempfile
from pathlib import Path

import smoothdamp as sd

from . import corpus, examples, interface
from .examples import DATA

RELEASE = "6af67cd"


def write_json(name, content):
    (DATA / name).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def write_pickles():
    traces = examples.traces()
    objects = {
        "values": examples.values(),
        "capture": examples.capture(),
        "summary": examples.capture().summary(),
        "traces": traces,
        "row": traces["keys"].inspect(30),
        "step": examples.step(),
        "loop_simulation": examples.loop_simulation(),
        "diagnosis": examples.diagnosis(),
    }
    for name, content in objects.items():
        (DATA / f"{name}.pickle").write_bytes(pickle.dumps(content, protocol=4))


def write_sweeps():
    for name, result in (examples.sweeps() | {"loop": examples.loop_sweep()}).items():
        result.to_netcdf(DATA / f"sweep_{name}.nc", engine="scipy")


def write_descriptions():
    described = {
        "modules": {name: interface.describe_module(name) for name in interface.MODULES},
        "results": interface.describe_results(examples.capture()),
        "smoothers": list(sd.smoothers()),
        "commands": interface.describe_commands(),
    }
    write_json("interface.json", described)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        columns = {command: examples.csv_columns(command) for command in examples.CSV_COMMANDS}
        keys = examples.key_paths(examples.jitter_json())
    write_json("output.json", {"csv": columns, "jitter": keys})
    write_json("hashes.json", {" ".join(case): corpus.hashes(*case) for case in corpus.CASES})


if __name__ == "__main__":
    package = Path(sd.__file__).parent
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=package, text=True)
    if not commit.startswith(RELEASE):
        raise SystemExit(f"{package} is at commit {commit[:7]}, not at the release, {RELEASE}")
    write_pickles()
    write_sweeps()
    write_descriptions()
