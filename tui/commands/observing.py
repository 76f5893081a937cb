"""Setting and retracting findings, and undo."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from bncore.errors import Error
from bncore.evidence import Finding, Kind, parse_findings
from bncore.node import Node
from bncore.text import count, listing, unquote
from tui.dialogs.picker import Choice, Picker
from tui.draw import numbers
from tui.draw.findings import by_node, describe, state_keys
from tui.draw.posteriors import vector_of
from tui.draw.text import Row
from tui.session import Session


def named_node(session: Session, typed: str) -> Node:
    """The node that an argument names, or without one the selection."""
    return session.network.find(unquote(typed)) if typed else session.node


def _replaces(new: Finding, old: Finding) -> bool:
    """On one node, ruled-out states add up, and can stand beside one likelihood or belief."""
    return new == old or new.fixes_state or old.fixes_state or bool(new.weights and old.weights)


def set_findings(session: Session, new: Sequence[Finding]) -> None:
    added = by_node(tuple(new))
    kept = [
        old
        for old in session.findings
        if not any(_replaces(one, old) for one in added.get(old.node, ()))
    ]
    session.change(listing(map(describe, new), most=3), findings=[*kept, *dict.fromkeys(new)])


def _observed_state(session: Session) -> str | None:
    own = (one for one in session.findings if one.node == session.node.name)
    return next((one.state for one in own if one.kind is Kind.OBSERVED), None)


def numbered_state(session: Session, digit: str) -> None:
    node = session.node
    keys = state_keys(node.states)
    if not digit or digit not in keys:
        pairs = zip(keys, node.states, strict=True)
        known = listing(key if key == state else f"{key} {state}" for key, state in pairs if key)
        raise Error(f"{node.name} has no state {digit}: it has {known}; Enter lists them")
    state = node.states[keys.index(digit)]
    if state == _observed_state(session):
        retract(session, "")
    else:
        set_findings(session, [Finding(node.name, state)])


def next_state(session: Session, _: str) -> None:
    node, current = session.node, _observed_state(session)
    later = node.states[node.states.index(current) + 1 :] if current else node.states
    if later:
        set_findings(session, [Finding(node.name, later[0])])
        session.live.if_impossible(partial(_skip_state, session, node, later[1:]))
    else:
        retract(session, "")


def _skip_state(session: Session, node: Node, later: Sequence[str]) -> None:
    """The state just tried cannot be: go on to the next one, in the same step."""
    rest = [finding for finding in session.findings if finding.node != node.name]
    if later:
        finding = Finding(node.name, later[0])
        session.change(describe(finding), findings=[*rest, finding], merge=True)
        session.live.if_impossible(partial(_skip_state, session, node, later[1:]))
    else:
        session.change(f"Retracted {node.name}", findings=rest, merge=True)


def state_choices(session: Session, node: Node, kind: Kind) -> list[Choice]:
    """The node's states, each with its chance now where that may be shown."""
    live = session.live
    values = None if session.view.hidden or live.estimate else vector_of(live.exact, node)
    texts = numbers.chances(values or ())
    choices = []
    for at, state in enumerate(node.states):
        finding = Finding(node.name, state, kind)
        detail: Row = [(str(finding.kind), "evidence")] if finding in session.findings else []
        if values and not any(
            one.node == node.name and one.fixes_state for one in session.findings
        ):
            number = (texts[at].rjust(numbers.number_format.width + 1) + "  ", "")
            detail = [*numbers.bar(values[at], 16), number, *detail]
        choices.append(Choice(state, partial(set_findings, session, [finding]), detail))
    return choices


class StatePicker(Picker):
    """Its choices are built anew when the findings change, or their posteriors arrive."""

    def __init__(
        self, title: str, build: Callable[[], list[Choice]], explain: str = "", cursor: int = 0
    ) -> None:
        super().__init__(title, build(), explain, cursor)
        self._build = build
        self._built_for: object = None

    def body(self, width: int, height: int) -> list[Row]:
        live = self.session.live
        key = self.session.document, live.exact is None, live.estimate is None
        if key != self._built_for:
            self._built_for, self.choices = key, self._build()
            self.shown = self.narrowed(self.line.text.strip())
            self.cursor = max(min(self.cursor, len(self.shown) - 1), 0)
        return super().body(width, height)


def observe(session: Session, typed: str) -> None:
    if typed:
        findings = parse_findings(session.network, typed)
        if findings:
            set_findings(session, findings)
            session.select(findings[-1].node)
        return
    node, current = session.node, _observed_state(session)
    cursor = node.states.index(current) if current else 0
    choices = partial(_ways_to_observe, session, node)
    session.show(StatePicker(f"Observe {node.name}", choices, cursor=cursor))


def _ways_to_observe(session: Session, node: Node) -> list[Choice]:
    choices, keyboard = state_choices(session, node, Kind.OBSERVED), session.keyboard
    others = {"rule-out": "rule out…", "uncertain": "uncertain…", "do": "intervene…"}
    if any(finding.node == node.name for finding in session.findings):
        others = {"retract": "retract", **others}
    for name, label in (others | {"palette": "all actions…"}).items():
        choices.append(Choice(f"({label})", partial(keyboard.run, name), keyboard.label(name)))
    return choices


def retract(session: Session, typed: str) -> None:
    name = named_node(session, typed).name
    kept = [finding for finding in session.findings if finding.node != name]
    if len(kept) == len(session.findings):
        session.say(f"{name} has no finding")
    else:
        session.change(f"Retracted {name}", findings=kept)


def retract_all(session: Session, _: str) -> None:
    total = len(session.findings) + len(session.document.off)
    if total:
        session.change(f"Retracted {count(total, 'finding')}", findings=(), off=())
    else:
        session.say("There are no findings")


def undo(session: Session, _: str) -> None:
    if not session.history.past:
        session.say("Nothing to undo")
        return
    step = session.document.step
    session.history.undo()
    session.follow_network()
    session.say(f"Undone: {step}; {session.keyboard.label('redo')} redoes")


def redo(session: Session, _: str) -> None:
    if not session.history.future:
        session.say("Nothing to redo")
        return
    session.history.redo()
    session.follow_network()
    session.say(f"Redone: {session.document.step}")
