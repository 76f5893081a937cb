"""Markdown in which any text stays text: never a link, a tag, a heading or a table's edge."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence
from itertools import compress

from bncore.text import CONTROL_CHARACTERS

_MARKUP = re.compile(
    r"""[\\`*\[\]|#~$^@{]
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word, _ is plain
    | :(?=[/a-z]|\w+:(?!\d)) | (?<=www)\.  # bare links and :emoji:
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BLOCK_OPENING = re.compile(r"^(?:(?=[-+=])|\d+(?=[.)](?:\s|$)))")


def escape(text: str) -> str:
    """The text as one line that is safe anywhere but at the start of a line."""
    line = CONTROL_CHARACTERS.sub("?", " ".join(text.split()))
    return html.escape(_MARKUP.sub(r"\\\g<0>", line), quote=False)


def heading(text: str, level: int = 2) -> str:
    return f"{'#' * level} {escape(text)}"


def paragraph(text: str) -> str:
    return _BLOCK_OPENING.sub(r"\g<0>\\", escape(text))


def table(header: Sequence[str], aligns: str, rows: Iterable[Sequence[str]]) -> str:
    """`aligns` has `<` or `>` for each column. A column with only its title is left out."""
    lines = [[escape(cell) for cell in row] for row in (header, *rows)]
    used = [any(column[1:]) for column in zip(*lines, strict=True)]
    lines.insert(1, ["---:" if align == ">" else "---" for align in aligns])
    return "\n".join(f"| {' | '.join(compress(line, used))} |" for line in lines)
