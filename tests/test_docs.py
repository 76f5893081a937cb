"""The examples in the README and the manual run, and print what they show."""

import doctest
import os
import re
import subprocess
from pathlib import Path

import pytest

from docs.keys import page
from tests.terminal import BNTUI

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def run_console(text):
    path = f"{Path(BNTUI).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "LC_ALL": "C.UTF-8", "COLUMNS": "100"}
    for example in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = example.rstrip("\n").split("\n")
        result = subprocess.run(
            command,
            shell=True,
            env=environment | {"PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        printed = "".join(f"{line.rstrip()}\n" for line in result.stdout.splitlines())
        lines = (
            r"(?:.*\n)*?" if one.strip() == "..." else re.escape(one.rstrip()) + "\n"
            for one in shown
        )
        assert re.fullmatch("".join(lines) + r"\n*", printed), f"$ {command}\n{printed}"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page_s_examples_and_links(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = path.read_text("utf-8"), {}
    for language, title, block in BLOCK.findall(text):
        if title:
            Path(title).write_text(block, "utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, path.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", BLOCK.sub("", text))
    assert [link for link in links if not (path.parent / link).exists()] == []


def test_the_page_of_keys_is_current():
    assert (ROOT / "docs" / "keys.md").read_text("utf-8") == page(), "run: python docs/keys.py"
