"""The package's parts, as docs/architecture.md orders them."""

import ast

import networkx as nx

from helpers import paths

PACKAGE = paths.ROOT / "helpers"


def test_no_two_packages_import_each_other():
    graph = nx.DiGraph()
    for file in PACKAGE.glob("*/**/*.py"):
        importer = file.relative_to(PACKAGE).parts[0]
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
                for name in node.module.split(".")[1:2] or [alias.name for alias in node.names]:
                    if name != importer and (PACKAGE / name).is_dir():
                        graph.add_edge(importer, name)
    assert graph.has_edge("mind", "models") and not list(nx.simple_cycles(graph))
