"""Several names typed as one argument."""

from __future__ import annotations

from collections.abc import Collection

from bncore.text import match_name, split_outside, unquote


def typed_names(typed: str, known: Collection[str]) -> list[str]:
    """Split at commas or, with none, at spaces; unless the whole is itself a known name."""
    if match_name(typed, known):
        return [typed]
    parts = split_outside(typed, "," if "," in typed else " ")
    return [unquote(part) for part in parts if part.strip()]
