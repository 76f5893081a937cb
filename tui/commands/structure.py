"""Adding, renaming and removing nodes and arrows."""

from __future__ import annotations

import re
from functools import partial

from bncore import editing, graph
from bncore.errors import Error
from bncore.node import YES_NO
from bncore.text import QUOTED, count, listing, quote, split_outside, unquote
from tui.commands import completion
from tui.commands.edit_mode import apply
from tui.commands.observing import named_node
from tui.dialogs.form import Field, Form
from tui.dialogs.picker import Choice, Picker
from tui.dialogs.prompt import Prompt
from tui.session import Session
from tui.study import set_locks, study_of


def names_in(typed: str) -> list[str]:
    """Names parted by commas or, where there is none, by spaces. Odd ones go in double quotes."""
    parts = split_outside(typed, ",")
    parts = parts if len(parts) > 1 else split_outside(typed, " ")
    return [unquote(part) for part in parts if part.strip()]


def add_node(session: Session, typed: str, parents: str = "") -> None:
    if typed:
        name, *rest = (word for word in split_outside(typed, " ") if word)
        if len(names_in(" ".join(rest))) == 1:
            raise Error(
                f'give it two states or more, or put a name with spaces in quotes: "{typed}"'
            )
        _add(session, [name.rstrip(":,"), " ".join(rest), parents])
        return
    fields = [
        Field("Name"),
        Field("States", "yes, no", help="The states that it can be in, with commas between them."),
        Field("Parents", parents, help="The nodes that it depends on, with commas between them."),
    ]
    session.show(Form("Add a node", fields, partial(_add, session)))


def add_child(session: Session, typed: str) -> None:
    add_node(session, typed, quote(session.node.name))


def _add(session: Session, values: list[str]) -> None:
    name, states = unquote(values[0]), names_in(values[1]) or YES_NO
    parents = session.network.find_all(values[2])
    step = f"Added {name}" + f", with the states {listing(states)}" * (tuple(states) != YES_NO)
    apply(session, step, lambda network: editing.add_node(network, name, states, parents))
    name = session.network.names[-1]
    # A node that once had this name may have left its marks.
    session.view.targets = tuple(target for target in session.view.targets if target != name)
    session.view.unobservable -= {name}
    _carry_lock(session, None, name)
    session.select(name)


def rename_node(session: Session, typed: str) -> None:
    old = session.node.name
    if typed:
        _rename(session, old, typed)
    else:
        session.show(Prompt(f"Rename {old}", partial(_rename, session, old), old))


def _rename(session: Session, old: str, typed: str) -> None:
    name, view = unquote(typed).strip(), session.view
    apply(session, f"Renamed {old} to {name}", lambda own: editing.rename_node(own, old, name))
    # The marks are not undone, so they hold both names: only one of those is a node at a time.
    if name != old:
        others = [target for target in view.targets if target != name]
        view.targets = tuple(one for own in others for one in (own, name)[: 1 + (own == old)])
        view.unobservable = view.unobservable - {name} | (
            {name} if old in view.unobservable else set()
        )
        session.set_marks()
        _carry_lock(session, old, name)
    session.select(name)


def _carry_lock(session: Session, old: str | None, name: str) -> None:
    locked = study_of(session).locked
    if (old in locked) != (name in locked):
        set_locks(session, [*locked, name] if old in locked else [n for n in locked if n != name])


def remove_node(session: Session, typed: str) -> None:
    name = named_node(session, typed).name
    children = len(session.network.children[session.network.index[name]])
    step = f"Removed {name}" + f" and its arrows to {count(children, 'node')}" * bool(children)
    apply(session, step, lambda network: editing.remove_node(network, name))


def parents(session: Session, _: str) -> None:
    """One list for both: picking a parent removes its arrow, and picking another node adds one."""
    network, node = session.network, session.node
    below = graph.reachable(network.children, [network.index[node.name]])
    choices = [
        Choice(
            name,
            partial(_unlink, session, name, node.name),
            [("parent: remove the arrow", "parent")],
        )
        for name in node.parents
    ]
    others = [name for name in network.names if name != node.name and name not in node.parents]
    for name in sorted(others, key=lambda name: network.index[name] in below):
        detail = "would close a cycle" if network.index[name] in below else "add an arrow from it"
        choices.append(Choice(name, partial(_link, session, name, node.name), detail))
    if not choices:
        raise Error("an arrow needs two nodes; a adds another")
    first_other = len(node.parents) if others else 0
    session.show(Picker(f"Parents of {node.name}", choices, cursor=first_other))


def _link(session: Session, parent: str, child: str) -> None:
    step = f"Added the arrow {parent} → {child}, with no effect as yet"
    apply(session, step, lambda network: editing.add_arrow(network, parent, child))
    session.select(child)


def _unlink(session: Session, parent: str, child: str) -> None:
    averaged = ", averaging its rows" * (not session.network[child].noisy)
    step = f"Removed the arrow {parent} → {child}{averaged}"
    apply(session, step, lambda network: editing.remove_arrow(network, parent, child))
    session.select(child)


def _ends(session: Session, typed: str) -> tuple[str, str]:
    """`A B`, `A, B` or `A -> B`. With one name, the arrow goes to the selected node."""
    if typed not in session.network:
        typed = re.sub(rf"({QUOTED})|->|→", lambda found: found[1] or ",", typed)
    names = session.network.find_all(typed)
    if len(names) not in (1, 2):
        raise Error("name a parent and a child, as in: Rain -> WetGrass")
    return names[0], names[1] if len(names) == 2 else session.node.name


def add_arrow(session: Session, typed: str) -> None:
    if typed:
        _link(session, *_ends(session, typed))
    else:
        parents(session, "")


def remove_arrow(session: Session, typed: str) -> None:
    if typed:
        _unlink(session, *_ends(session, typed))
    else:
        parents(session, "")


def arrows(session: Session, typed: str) -> list[str]:
    """Completions for the parent, and then for the child."""
    last = split_outside(typed, " ,")[-1]
    names = completion.nodes(session, last)
    spaced = (f'"{name}"' if " " in name and name[0] != '"' else name for name in names)
    return [typed[: len(typed) - len(last)] + name for name in spaced]


def toggle_noisy(session: Session, _: str) -> None:
    node = session.node
    if node.noisy:
        step = f"{node.name} has a plain table of {count(node.row_count, 'row')}"
        apply(session, step, lambda network: editing.make_plain(network, node.name))
    else:
        kind = "OR" if len(node.states) == 2 else "MAX"
        step = f"{node.name} is a noisy-{kind}, fitted to its rows with one cause or none"
        apply(session, step, lambda network: editing.make_noisy(network, node.name))
