"""Completions for arguments on the `:` line. Each is the whole argument."""

from __future__ import annotations

import os
import re

from bncore.formats import bundled
from bncore.text import match_name, quote, split_outside, unquote
from tui.dialogs.picker import matching
from tui.session import Session


def nodes(session: Session, typed: str) -> list[str]:
    return [quote(name) for name in matching(typed.strip('"'), session.network.names, str)]


def states(session: Session, typed: str) -> list[str]:
    return matching(typed, session.node.states, str) if len(session.network) else []


def findings(session: Session, typed: str) -> list[str]:
    """The last finding's node, and then its state."""
    last = split_outside(typed, ",;")[-1].lstrip()
    wrapper = re.match(r"(do|likelihood|belief)\(", last)
    body = last[wrapper.end() :] if wrapper else last
    start = typed[: len(typed) - len(body)]
    name, sign, state = body.partition("=")
    if not sign:
        return [f"{start}{node}=" for node in nodes(session, name)]
    node = match_name(unquote(name.removesuffix("!")), session.network.index)
    if node is None or (wrapper and wrapper[1] != "do"):
        return []
    options = matching(state.strip(' "'), session.network[node].states, str)
    return [f"{start}{name}={quote(option)}{')' if wrapper else ''}" for option in options]


def entries(folder: str) -> list[str]:
    """A folder's names, with a slash after each folder. One that cannot be read has none."""
    try:
        with os.scandir(os.path.expanduser(folder or ".")) as found:
            names = [entry.name + "/" * entry.is_dir() for entry in found]
    except (OSError, ValueError):
        return []
    return sorted(names, key=lambda name: (name.endswith("/"), name.casefold()))


def files(session: Session, typed: str) -> list[str]:
    folder, slash, start = typed.rpartition("/")
    names = (name for name in entries(folder + slash) if name[0] != "." or start[:1] == ".")
    return [folder + slash + name for name in names if name.casefold().startswith(start.casefold())]


def networks(session: Session, typed: str) -> list[str]:
    return [*files(session, typed), *(name for name in bundled() if name.startswith(typed))]
