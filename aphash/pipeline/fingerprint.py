"""Fingerprints of code that ignore comments, docstrings, layout and the Python version."""

import ast
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


def _meaning(node: Any) -> Any:
    """Not ast.dump, whose text changes between Python versions."""
    if isinstance(node, list):
        return [_meaning(item) for item in node if not _is_prose(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = [
        (name, value)
        for name, value in ast.iter_fields(node)
        if value not in (None, []) and name != "is_lazy"  # when an import runs changes no result
    ]
    return type(node).__name__, [(name, _meaning(value)) for name, value in fields]


def _is_prose(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """Names that may be modules, with relative imports resolved against `package`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(filter(None, [base, node.module]))
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


def reachable(*modules: str) -> dict[str, ast.AST]:
    """The library's modules that these import, at any depth, without running them."""
    trees: dict[str, ast.AST] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name in trees or not name.startswith("aphash."):
            continue
        stem = PACKAGE.joinpath(*name.split(".")[1:])
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if path.exists():
            trees[name] = ast.parse(path.read_bytes(), path)
            waiting += _imports(trees[name], name if stem.is_dir() else name.rpartition(".")[0])
    return trees


def fingerprint(notebook: Path, *modules: str) -> str:
    """Of the notebook's code cells, bar those tagged `display` or `parameters`, and the modules."""
    cells = [
        _meaning(ast.parse("".join(cell["source"]), notebook))
        for cell in json.loads(notebook.read_bytes())["cells"]
        if cell["cell_type"] == "code"
        and not {"display", "parameters"} & set(cell["metadata"].get("tags", []))
    ]
    library = sorted((name, _meaning(tree)) for name, tree in reachable(*modules).items())
    return hashlib.sha256(ascii([cells, library]).encode()).hexdigest()[:16]
