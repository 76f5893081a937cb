"""What each role looks like. Only the terminal's own colours are used, so that the app suits
light and dark backgrounds alike."""

from __future__ import annotations

from functools import lru_cache

_COLOURED = {
    "bold": "bold",
    "dim": "dim",
    "strike": "strike",
    "underline": "underline",
    "cursor": "reverse",
    "heading": "bold",
    "accent": "cyan",
    "key": "bold cyan",
    "bar": "blue",
    "estimate": "magenta",
    "track": "dim",
    "border": "dim",
    "focus": "cyan",
    "evidence": "bold green",
    "target": "bold",
    "parent": "magenta",
    "child": "cyan",
    "up": "green",
    "down": "red",
    "warning": "bold magenta",
    "error": "bold red",
    "series1": "blue",
    "series2": "red",
    "series3": "green",
    "series4": "magenta",
}
_CODES = {"bold": 1, "dim": 2, "underline": 4, "reverse": 7, "strike": 9}
_COLOURS = {"red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}

THEMES = {
    "default": _COLOURED,
    "dark": _COLOURED | {"bar": "cyan", "series1": "cyan", "warning": "bold yellow"},
    "light": _COLOURED | {"accent": "blue", "key": "bold blue", "focus": "blue", "child": "blue"},
    # A projector washes faint text out.
    "projector": _COLOURED | {"dim": "", "border": "", "up": "bold green", "down": "bold red"},
    "mono": {
        role: " ".join(word for word in look.split() if word not in _COLOURS)
        for role, look in _COLOURED.items()
    },
}


@lru_cache(maxsize=1024)
def look(style: str, theme: str) -> tuple[str, ...]:
    """The attributes and the one colour that a style's roles come to; later roles win."""
    roles = style.split()
    if {"bar", "track"}.intersection(roles):  # reversed, a full bar would look empty
        roles = [role for role in roles if role != "cursor"]
    words = [word for role in roles for word in THEMES[theme][role].split()]
    colours = [word for word in words if word in _COLOURS]
    attributes = {word for word in words if word not in _COLOURS}
    if "reverse" in attributes:  # a cursor is one even band, whatever lies under it
        return tuple(sorted(attributes - {"dim"}))
    if {"bold", "dim"} <= attributes:  # terminals disagree about both at once
        attributes.remove("bold" if words[::-1].index("dim") < words[::-1].index("bold") else "dim")
    return (*sorted(attributes), *colours[-1:])


def ansi_codes(style: str, theme: str) -> str:
    return ";".join(["0", *(str((_CODES | _COLOURS)[word]) for word in look(style, theme))])
