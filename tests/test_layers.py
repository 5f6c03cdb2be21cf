"""Imports point down the layers of docs/architecture.md, and never up."""

import ast
from pathlib import Path

import pytest

import smoothdamp as sd

PACKAGE = Path(sd.__file__).parent
LAYERS = [
    "_core _checks _scenario _catalog _values _state inputs timing",
    "_custom _kernels _follow _settings _source _jobs _trace _simulate _metrics _labels _replay "
    "_progress _workers _sweep",
    "_files jitter loop timed tuning",
    "plot testing",
    "_explore _cli __main__ __init__",
]
LAYER_OF = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def imports(node, depth, in_plot_method=False):
    """The top-level parts of the package that are imported under a node, at run time."""
    if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test):
        return
    if isinstance(node, ast.Import) and any(a.name.startswith("smoothdamp") for a in node.names):
        yield "__init__"
    if isinstance(node, ast.ImportFrom):
        path = (node.module or "").split(".")
        if node.level == depth or (node.level == 0 and path.pop(0) == "smoothdamp"):
            names = path[:1] if any(path) else [alias.name for alias in node.names]
            # A result's .plot() hands over to the layer above, and may do no more.
            yield from (name for name in names if not (in_plot_method and name == "plot"))
    plots = in_plot_method or (isinstance(node, ast.FunctionDef) and node.name == "plot")
    for child in ast.iter_child_nodes(node):
        yield from imports(child, depth, plots)


def upward_imports(module, source):
    own = LAYER_OF[module.parts[0].removesuffix(".py")]
    found = imports(ast.parse(source), depth=len(module.parts))
    return [name for name in found if LAYER_OF.get(name, len(LAYERS) - 1) > own]


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_no_import_points_up(module):
    assert upward_imports(module, (PACKAGE / module).read_text("utf-8")) == []


@pytest.mark.parametrize(
    "source",
    ["from .. import plot", "from ..testing._states import step", "def f():\n import smoothdamp"],
)
def test_an_upward_import_would_be_seen(source):
    assert upward_imports(Path("loop/_clock.py"), source)


def test_the_core_includes_no_python_header():
    sources = list((Path(__file__).parents[1] / "csrc" / "core").rglob("*.[ch]"))
    if not sources:
        pytest.skip("the C source is not beside these tests")
    banned = ("Python.h", "numpy/", "binding/")
    assert [path.name for path in sources if any(b in path.read_text() for b in banned)] == []


def test_no_module_shares_a_functions_name():
    functions = {name for name in sd.__all__ if callable(getattr(sd, name))}
    assert not functions & {module.parts[0].removesuffix(".py") for module in MODULES}
