"""The benchmarks and recipes take too long to run here, but they must keep up with the package's names."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "script", sorted([*ROOT.glob("benchmarks/*.py"), *ROOT.glob("recipes/*.py")]), ids=lambda path: path.stem
)
def test_a_script_imports_only_names_that_foretext_has(script):
    pytest.importorskip("onnxruntime")
    for node in ast.walk(ast.parse(script.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("foretext."):
            module = import_module(node.module)
            assert [each.name for each in node.names if not hasattr(module, each.name)] == []
