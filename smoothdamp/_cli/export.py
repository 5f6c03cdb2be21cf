"""Print source code to drop into a game: the smoothers exact and moving_target_gems."""

import argparse
from importlib import resources

_SOURCES = {"csharp": "csharp/Smooth.cs"}

USAGE = "LANGUAGE"
SUMMARY = "print a replacement for SmoothDamp, to use in Unity"
EXAMPLES = """\
examples:
  smoothdamp export csharp > Assets/Smooth.cs
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", choices=_SOURCES, metavar="LANGUAGE", help=", ".join(_SOURCES))


def run(options: argparse.Namespace) -> int:
    source = resources.files("smoothdamp").joinpath(_SOURCES[options.language])
    print(source.read_text("utf-8"), end="")
    return 0
