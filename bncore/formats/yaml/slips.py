"""The slips that people make when they type YAML, known by the look of the faulty line."""

from __future__ import annotations

import re

from bncore.text import QUOTED

_QUOTED_OR_COMMENT = re.compile(rf"{QUOTED}|(?<!\w)'[^']*'|(?:^|\s)#.*")
_PROSE = re.compile(r"\s*(about|label|name|title|text): +(?![|>][-+]?\s*$)(\S.*)")
_DECIMAL_COMMA = r"(?<![\w.])(?<![0-9],)(?:(0),([0-9]+)(?![\w.]|,[0-9])|([0-9]+),([0-9]+ ?%))"
_TAB = "YAML allows no tab here: indent with spaces"
_SLIPS = [
    (r"^ *\t", _TAB),
    (r"^(?:<{7}|={7}|>{7})", "a merge left this line: keep one version, and remove the marks"),
    (r"^ *```", "this is a Markdown fence, not part of the network: remove the line"),
    ("[\xa0\u2007\u202f\u3000]", "this line holds a no-break space: type plain spaces"),
    (r"(?:^|[\[{,]|: ) *[“”‘]", "YAML does not know curly quotes: type straight ones"),
    (
        r"(?:^|[\[{,]|[:-] ) *((?:>(?![-+]?\s*$)|\|(?![-+]?\s*$)|[%@`])[^,:\]}]*)",
        'put this name in quotes, or the whole key that it starts: "{0}"',
    ),
    (
        r"(?:^|[{,]) *([^\s,:{}\[\]()=]+):([^\s,:{}/][^,{}]*|\{.*)",
        "put a space after the colon: `{0}: {1}`",
    ),
]


def slip_hint(line: str) -> str:
    """How to mend the line, or nothing if it shows no known slip."""
    code = _QUOTED_OR_COMMENT.sub("_", line)
    if prose := _PROSE.match(code):
        if "\t" in code[: prose.start(1)]:
            return _TAB
        needs_quotes = ": " in prose[2] or prose[2].endswith(":") or prose[2][0] in "[{>|%@`*&!"
        return f"put the text after `{prose[1]}:` in double quotes" if needs_quotes else ""
    for pattern, hint in _SLIPS:
        if found := re.search(pattern, code):
            return hint.format(*(group.strip() for group in found.groups()))
    if found := re.search(_DECIMAL_COMMA, code):
        whole, part = filter(None, found.groups())
        if (whole, part) not in (("0", "0"), ("0", "1")) or "[" not in code:
            return f"write decimals with a point, not a comma: {whole}.{part}"
    return ""
