"""Rules for the package's source that the linters don't check."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

PACKAGE = Path(__file__).parents[1] / "pytest_diagbench"
MODULES = {str(path.relative_to(PACKAGE)): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def public(parent):
    return [node for node in parent.body if isinstance(node, DEFINITIONS) and not node.name.startswith("_")]


def test_no_modules_import_one_another_in_a_circle():
    """Imports inside functions and under `TYPE_CHECKING` count too."""
    graph = grimp.build_graph(PACKAGE.name, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)


def test_no_public_class_name_is_used_twice():
    homes = defaultdict(list)
    for path, module in MODULES.items():
        for node in public(module):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path)
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_every_public_name_has_a_docstring_or_inherits_one():
    classes = {n.name: n for module in MODULES.values() for n in module.body if isinstance(n, ast.ClassDef)}

    def is_documented(owner, name):
        bases = (classes.get(ast.unparse(base).partition("[")[0]) for base in owner.bases)
        own = any(node.name == name and ast.get_docstring(node) for node in public(owner))
        return own or any(is_documented(base, name) for base in bases if base)

    missing = [path for path, module in MODULES.items() if not ast.get_docstring(module)]
    for path, module in MODULES.items():
        for node in public(module):
            missing += [] if ast.get_docstring(node) else [f"{path}: {node.name}"]
            members = public(node) if isinstance(node, ast.ClassDef) else []
            missing += [f"{path}: {node.name}.{m.name}" for m in members if not is_documented(node, m.name)]
    assert missing == []
