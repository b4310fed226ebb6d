"""A script in place of a notebook. Its parameters are those of `start`, and the constants at its top level."""

import ast
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def constants(tree: ast.Module) -> list[ast.Assign]:
    """The lines such as `rounds = 4` that first set a name."""
    first: dict[str, ast.Assign] = {}
    for line in tree.body:
        if isinstance(line, ast.Assign) and len(line.targets) == 1 and isinstance(line.targets[0], ast.Name):
            first.setdefault(line.targets[0].id, line)
    literal = []
    for line in first.values():
        with suppress(ValueError, TypeError):
            ast.literal_eval(line.value)
            literal.append(line)
    return literal


def run_script(path: str, parameters: dict[str, Any]) -> None:
    """In a command's kernel: run it as Python would, with these values for its constants, and finish its study."""
    from helpers.files import inputs
    from helpers.models import scope

    tree = ast.parse(inputs.reading(path, "design").read_bytes(), path)
    for line in constants(tree):
        if (name := ast.unparse(line.targets[0])) in parameters and name != "out":
            line.value = ast.parse(repr(parameters[name]), mode="eval").body
    sys.argv[:] = [path]
    sys.path.insert(0, str(Path(path).parent))
    names = vars(sys.modules["__main__"])
    names["__file__"] = path
    try:
        exec(compile(tree, path, "exec"), names)
    except SystemExit as end:
        if end.code:
            raise
    if finish := getattr(scope.study, "finish", None):
        finish()
