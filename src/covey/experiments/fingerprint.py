"""Hashes of code and of the files that parameters name, which decide what must run again."""

import ast
import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import covey
from covey.disk.files import hash_of
from covey.methods.registry import USES_WORD_VECTORS, module_of

_ROOT = Path(covey.__file__).parent.parent
_REGISTRY = "covey.methods.registry"


def code_hash(*modules: str) -> str:
    """Hash modules and all of Covey that they import. Comments and layout do not count."""
    return hash_of({name: _parse(name)[0] for name in _closure(modules)})


def method_hash(method: str, parameters: dict[str, Any]) -> str:
    """Hash a method's code, the code that scores it, and the local files it reads."""
    modules = (module_of(method), "covey.experiments.trial")
    named = list(parameters.values())
    if method in USES_WORD_VECTORS:
        named.append(os.environ.get("COVEY_WORD_VECTORS"))
    return hash_of([code_hash(*modules), files_stamp(named)])


def files_stamp(values: Iterable[Any]) -> list[Any]:
    """Identify the files and folders among `values` by each file's size and two ends."""
    stamps = []
    for value in values:
        if isinstance(value, str) and os.path.exists(path := Path(value).expanduser()):  # noqa: PTH110
            for part in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
                size = part.stat().st_size
                with part.open("rb") as file:
                    start = file.read(2**20)
                    file.seek(max(0, size - 2**20))
                    stamps.append([size, hashlib.sha256(start + file.read()).hexdigest()])
    return stamps


def _closure(modules: Iterable[str]) -> set[str]:
    seen: set[str] = set()
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        # Adding a line to the registry changes no other method.
        if name not in seen and name != _REGISTRY and _source(name).is_file():
            seen.add(name)
            waiting += _parse(name)[1]
    return seen


def _source(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _parse(module: str) -> tuple[str, list[str]]:
    """Return a module's hash and the names that it imports from Covey."""
    tree = ast.parse(_source(module).read_bytes())
    imported: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            imported += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
    return hash_of(ast.unparse(tree)), [name for name in imported if name.startswith("covey.")]
