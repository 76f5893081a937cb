"""Imports go one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TEXTUAL_LAYER = {"tui/app.py", "tui/canvas.py", "tui/terminal.py"}


def imports(path):
    """What the module imports when it runs, in functions too."""
    tree = ast.parse(path.read_text("utf-8"))
    tree.body = [
        part
        for part in tree.body
        if "TYPE_CHECKING" not in ast.dump(getattr(part, "test", ast.Pass()))
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("bncore", ("tui", "textual", "rich", "socket", "urllib.request", "http")),
        ("tui", ("textual", "socket", "urllib.request", "http")),
        ("tui/draw", ("tui.panes", "tui.session", "tui.dialogs", "tui.cli")),
        ("tui/panes", ("tui.cli", "tui.app")),
    ],
)
def test_a_layer_imports_only_what_lies_below_it(folder, forbidden):
    paths = [
        p for p in (ROOT / folder).rglob("*.py") if str(p.relative_to(ROOT)) not in TEXTUAL_LAYER
    ]
    assert paths
    assert not [
        (path, name) for path in paths for name in imports(path) if name.startswith(forbidden)
    ]
