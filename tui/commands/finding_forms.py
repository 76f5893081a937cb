"""The forms for findings other than a plain observation."""

from __future__ import annotations

from functools import partial

from bncore.errors import Error
from bncore.evidence import Finding, Kind, resolve
from bncore.node import Node
from bncore.text import format_number, parse_number, unquote
from tui.commands.observing import StatePicker, set_findings, state_choices
from tui.dialogs.form import Field, Form
from tui.dialogs.picker import Choice
from tui.draw.text import Row
from tui.session import Session

_KINDS = {
    "likelihood": "A likelihood is an unreliable report: give the chance of getting that report "
    "if each state were true. It is weighed with all else, and need not sum to 1.",
    "belief": "A belief is a conclusion: give the posterior itself, summing to 1. The node is "
    "held there whatever else is found.",
}


def rule_out(session: Session, typed: str) -> None:
    node = session.node
    if typed:
        set_findings(session, [Finding(node.name, node.find_state(unquote(typed)), Kind.RULED_OUT)])
        return
    explain = (
        "You know one state that it is not in. The others share its chance. "
        "Several add up; choose one again to allow it."
    )
    choices = partial(_states_to_rule_out, session, node)
    session.show(StatePicker(f"Rule out a state of {node.name}", choices, explain))


def _states_to_rule_out(session: Session, node: Node) -> list[Choice]:
    choices = state_choices(session, node, Kind.RULED_OUT)
    for at, state in enumerate(node.states):
        finding = Finding(node.name, state, Kind.RULED_OUT)
        if finding in session.findings:
            rest = [other for other in session.findings if other != finding]
            allow = partial(session.change, f"{node.name} may be {state} again", findings=rest)
            choices[at] = choices[at]._replace(pick=allow)
    return choices


def intervene(session: Session, typed: str) -> None:
    node = session.node
    if typed:
        set_findings(session, [Finding(node.name, node.find_state(unquote(typed)), Kind.DO)])
        return
    explain = (
        "You make it so, as with a repair or a treatment. Its effects follow; but unlike "
        "an observation this says nothing of its causes, whose arrows are cut."
    )
    choices = partial(state_choices, session, node, Kind.DO)
    session.show(StatePicker(f"Intervene on {node.name}", choices, explain))


class _UncertainForm(Form):
    def draw(self, width: int, height: int) -> list[Row]:
        self.explain = _KINDS[self.values[0]]
        return super().draw(width, height)

    def key(self, key: str) -> None:
        if self.cursor == 0 and (key.isdecimal() or key == "."):
            self.cursor = 1
        super().key(key)


def uncertain(session: Session, _: str) -> None:
    node = session.node
    old = next((one for one in session.findings if one.node == node.name and one.weights), None)
    numbers = [format_number(weight) for weight in old.weights] if old else [""] * len(node.states)

    def submit(values: list[str]) -> None:
        kind, weights = Kind(values[0]), []
        for state, text in zip(node.states, values[1:], strict=True):
            weight = parse_number(text)
            if weight is None and (text or kind is Kind.LIKELIHOOD or values.count("") > 1):
                raise Error(f"{state} needs a number, such as 0.8, 80% or 4/5")
            weights.append(weight)
        rest = round(max(1 - sum(filter(None, weights)), 0), 12)
        filled = tuple(rest if weight is None else weight for weight in weights)
        set_findings(session, resolve(session.network, [Finding(node.name, "", kind, filled)]))

    fields = [Field("kind", old.kind if old else "likelihood", tuple(_KINDS))]
    fields += [Field(state, text) for state, text in zip(node.states, numbers, strict=True)]
    session.show(_UncertainForm(f"Uncertain finding on {node.name}", fields, submit))
