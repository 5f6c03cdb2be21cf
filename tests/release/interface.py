"""Describes the public interface of whichever smoothdamp is installed, as plain data."""

import argparse
import dataclasses
import importlib
import inspect
from unittest import mock

from matplotlib.figure import Figure

import smoothdamp as sd
from smoothdamp._cli import main

SUBMODULES = ("inputs", "jitter", "loop", "plot", "testing", "timed", "timing", "tuning")
MODULES = (
    "smoothdamp",
    *(f"smoothdamp.{name}" for name in SUBMODULES),
    "smoothdamp.testing.strategies",
)
# Their constructors take private objects, so no program can call them.
MADE_ONLY_BY_THE_PACKAGE = {"Movie", "Report", "Tick", "Verdict"}


def public(names):
    return sorted(name for name in set(names) if not name.startswith("_"))


def parameters(function):
    """Each parameter's kind, and its default if it has one, in order."""
    return {
        name: parameter.kind.name
        + ("" if parameter.default is parameter.empty else f" = {parameter.default!r}")
        for name, parameter in inspect.signature(function).parameters.items()
    }


def members(cls):
    """Its public fields, properties and methods, without those of Python's own base classes."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("smoothdamp")]
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    return public([name for base in ours for name in vars(base)] + [each.name for each in fields])


def describe_module(module_name):
    """Maps each public name, and each `Class.member`, to its parameters or to None."""
    module = importlib.import_module(module_name)
    described = {}
    for name in module.__all__:
        value = getattr(module, name)
        is_called = callable(value) and name not in MADE_ONLY_BY_THE_PACKAGE
        described[name] = parameters(value) if is_called else None
        for member in members(value) if inspect.isclass(value) else ():
            method = getattr(value, member, None)
            described[f"{name}.{member}"] = (
                parameters(method) if inspect.isfunction(method) else None
            )
    return described


def describe_results(capture):
    """The attributes of results whose class is private, or which set them on the instance."""
    trace = sd.simulate(duration=0.1)
    engine = sd.loop.Engine(sd.loop.Animation("car"), sd.loop.Render("car"))
    results = {
        "Row": trace.inspect(0),
        "Source": capture.source,
        "Summary": capture.summary(),
        "Report": engine.run(duration=0.5),
        "Movie": sd.plot.animate(trace, ax=Figure().subplots()),
        "Identity": importlib.import_module("smoothdamp.testing").Identity([], "unity", ""),
        "TimeMismatch": sd.timed.TimeMismatch("add", ("a", "b"), (0.0, 1.0)),
    }
    return {
        name: public([*getattr(result, "__dict__", ()), *members(type(result))])
        for name, result in results.items()
    }


def describe_commands():
    """Maps each command's flags, and the places of its positionals, to what they take."""
    no_command = argparse.Namespace()
    with (
        mock.patch.object(argparse.ArgumentParser, "print_help"),
        mock.patch.object(
            argparse.ArgumentParser, "parse_args", autospec=True, return_value=no_command
        ) as parse_args,
    ):
        main([])
    parser = parse_args.call_args.args[0]
    (commands,) = (action for action in parser._actions if action.nargs == argparse.PARSER)
    return {name: describe_arguments(command) for name, command in commands.choices.items()}


def describe_arguments(parser):
    positionals = [action for action in parser._actions if not action.option_strings]
    actions = {f"positional {place}": action for place, action in enumerate(positionals)}
    actions |= {flag: action for action in parser._actions for flag in action.option_strings}
    return {
        name: {
            "count": "1" if action.nargs is None else str(action.nargs),
            "choices": action.choices and list(action.choices),
            "required": action.required and action.nargs not in ("*", "?"),
        }
        for name, action in actions.items()
    }
