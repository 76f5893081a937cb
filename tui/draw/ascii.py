"""The same screen in pure ASCII, cell for cell."""

from __future__ import annotations

import unicodedata

from tui.draw.text import width

_LOOKALIKES = {
    "-": "─━╌┄╴╶–—−",
    "=": "═≡",
    "|": "│┃║╵╷▏▎▍",
    ":": "╎┆┊",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┣┫┳┻╋╔╗╚╝╠╣╦╩╬╤╧▸",
    "#": "█▉▊▋▌▐■▀▄≠",
    "~": "▒░▓≈±",
    ".": "·…",
    ">": "→▶►›»⇒≥",
    "<": "←◀◄‹«≤",
    "^": "↑▲△",
    "v": "↓▼▾▽✓",
    "*": "●•◆★",
    "o": "○◇◦□",
    "x": "×✗╳",
    "/": "÷╱",
    "\\": "╲",
    "S": "Σ",
    "'": "‘’",
    '"': "“”",
}


class _AsciiTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        sign = chr(code)
        letter = unicodedata.normalize("NFKD", sign)[0]
        self[code] = sign if code < 128 else (letter if letter.isascii() else "?") * width(sign)
        return self[code]


_TABLE = _AsciiTable({ord(sign): like for like, signs in _LOOKALIKES.items() for sign in signs})


def to_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_TABLE)
