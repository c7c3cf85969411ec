"""Imports point one way, even inside a function or for types."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
# A folder may import those after it.
LAYERS = [
    *("__main__", "cli", "training", "hub", "review", "pipeline", "summary", "report", "estimates", "frame"),
    *("extraction", "coding", "hierarchy", "matching", "text", "data", "evaluation", "tables", "runtime", "errors"),
]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "kpa").rglob("*.py")
}


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imports_of(file)) & FILES.keys() for module, file in FILES.items()}


def test_imports_point_down_the_layers():
    def layer(module):
        return LAYERS.index(module.split(".")[1]) if module != "kpa" else -1

    assert [(module, used) for module in IMPORTS for used in IMPORTS[module] if layer(used) < layer(module)] == []


def test_no_files_import_each_other_in_a_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == FILES.keys()


def test_the_tests_mirror_the_folders():
    folders = {file.parent.name for file in (ROOT / "tests").glob("*/test_*.py")}
    assert folders <= {*LAYERS, "released"}
