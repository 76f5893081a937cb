"""Learning from a file of cases, as one step that can be undone."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from bncore import learning
from bncore.errors import Error
from bncore.learning import Learned, ReadOptions
from bncore.learning.counts import Prior
from bncore.learning.sheet import open_sheet
from bncore.text import listing, quote, split_outside, unquote
from tui.commands import cases, counts
from tui.commands.counts import amount
from tui.dialogs.form import Field, Form
from tui.dialogs.picker import Choice, Picker
from tui.session import Session
from tui.study import Origin, locked_nodes, set_locks, study_of

_SMOOTHING = Field("Smoothing", "1", help="Added to every count. 0 gives the raw counts.")
_COLUMNS = (
    Field("Bins", "5", help="How many bins a column of more than ten distinct numbers gets."),
    Field("Categorical", help="Columns whose every value is a state, with commas between."),
    Field("Ignore", help="Columns to leave out, with commas between."),
)
_DECIMAL = Field("Decimal mark", "auto", ("auto", "point", "comma"), "For numbers such as 1,234.")
_MARKS = {"point": ".", "comma": ",", "auto": ""}


def offer(session: Session, _: str) -> None:
    choices = [
        Choice(label, partial(session.keyboard.run, action), detail)
        for label, action, detail in (
            ("Learn the tables", "learn", "of this network"),
            ("Naive Bayes", "naive-bayes", "a new network that predicts one column"),
            ("Search for arrows", "search", "a new network over all the columns"),
            ("Step through cases", "cases", "each row in turn, as evidence"),
        )
    ]
    session.show(Picker("From a file of cases", choices))


def lock(session: Session, typed: str) -> None:
    name = (session.network.find(unquote(typed)) if typed else session.node).name
    locked = locked_nodes(session)
    locked = [one for one in locked if one != name] if name in locked else [*locked, name]
    set_locks(session, locked)
    fate = "locked: learning keeps its table" if name in locked else "unlocked"
    others = f". Locked now: {listing(locked)}" if locked not in ([], [name]) else ""
    session.say(f"{name} is {fate}{others}")


def _names(text: str) -> list[str]:
    return [unquote(part) for part in split_outside(text, ",") if part.strip()]


def _whole(what: str, text: str, least: int) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) >= least):
        raise Error(f"{what} must be a whole number from {least} up, not {text!r}")
    return int(text)


def _read_options(bins: str, categorical: str, ignore: str, mark: str) -> ReadOptions:
    return ReadOptions(
        _names(ignore), None, _MARKS[mark], _whole("the bins", bins, 2), _names(categorical)
    )


def tables(session: Session, typed: str) -> None:
    """With a file, learn at once with the usual settings; else ask for both."""
    network = session.network
    if not len(network):
        raise Error("this network has no nodes; :naive-bayes and :search make them from columns")

    def learn(path: str, values: list[str]) -> None:
        smoothing, weight, locked, hidden, mark = values
        prior = Prior(
            amount("the smoothing", smoothing) if smoothing else None,
            amount("the prior weight", weight or "0"),
        )
        kept, unseen = network.find_all(locked), network.find_all(hidden)
        if kept != locked_nodes(session):
            set_locks(session, kept)
        work = partial(
            learning.learn_tables,
            network,
            path,
            smoothing=prior.smoothing,
            prior_weight=prior.weight,
            locked=kept,
            hidden=unseen,
            read=ReadOptions(decimal=_MARKS[mark]),
            em=learning.EMOptions(memory=session.solver.memory),
        )
        _start(session, work, replaces=False)

    fields = [
        Field("Smoothing", help="Added to every count. Blank is 1, or 0 with a prior weight."),
        Field("Prior weight", "0", help="The present tables are worth so many cases a row."),
        Field("Locked", ", ".join(map(quote, locked_nodes(session))), help="Tables to keep."),
        Field("Hidden", help="Nodes with no column, to be learned by EM; commas between."),
        _DECIMAL,
    ]
    if typed:
        learn(cases.located(session, typed), [field.value for field in fields])
    else:
        _ask(session, "Learn the tables", fields, learn)


def _ask(
    session: Session, title: str, fields: list[Field], learn: Callable[[str, list[str]], None]
) -> None:
    cases.ask_for_file(
        session, title, lambda path: session.show(Form(title, fields, partial(learn, path)))
    )


def naive(session: Session, typed: str) -> None:
    fields = [_SMOOTHING, *_COLUMNS, _DECIMAL]

    def learn(path: str, target: str, values: list[str]) -> None:
        work = partial(
            learning.naive_bayes,
            path,
            target,
            smoothing=amount("the smoothing", values[0]),
            read=_read_options(*values[1:]),
            em=learning.EMOptions(memory=session.solver.memory),
        )
        _start(session, work, replaces=True)

    def chosen(path: str, target: str) -> None:
        if typed:
            learn(path, target, [field.value for field in fields])
        else:
            session.show(Form(f"Naive Bayes for {target}", fields, partial(learn, path, target)))

    def choose(path: str, names: list[str]) -> None:
        choices = [Choice(name, partial(chosen, path, name)) for name in names]
        usual = next(
            (at for at, name in enumerate(names) if name in session.targets), len(names) - 1
        )
        session.show(Picker("Which column is the class?", choices, cursor=usual))

    def look(path: str) -> None:
        session.start_task("reading the header", lambda _: _header(path), partial(choose, path))

    file, *target = [part for part in split_outside(typed, " ") if part] or [""]
    if target and not os.path.exists(os.path.expanduser(typed)):
        chosen(cases.located(session, unquote(file)), unquote(" ".join(target)))
    elif typed:
        look(cases.located(session, unquote(typed)))
    else:
        cases.ask_for_file(session, "Naive Bayes", look)


def _header(path: str) -> list[str]:
    with open_sheet(path) as sheet:
        return [name for name in sheet.names if name]


def arrows(session: Session, typed: str) -> None:
    def learn(path: str, values: list[str]) -> None:
        nodes, required, forbidden, most, smoothing, *reading = values
        work = partial(
            learning.search,
            path,
            session.network if nodes == "this network" else None,
            required=[one for one in split_outside(required, ",") if one.strip()],
            forbidden=[one for one in split_outside(forbidden, ",") if one.strip()],
            max_parents=_whole("the cap on parents", most, 0) if most else None,
            smoothing=amount("the smoothing", smoothing),
            read=_read_options(*reading),
            em=learning.EMOptions(memory=session.solver.memory),
        )
        _start(session, work, replaces=True)

    fields = [
        Field("Nodes", "columns", ("columns", "this network"), "Where nodes and states come from."),
        Field("Required", help="Arrows that must be there: A->B, C->D"),
        Field("Forbidden", help="Arrows that must not be there. * is any node: *->Age"),
        Field("Most parents", help="A cap on each node's parents. Blank leaves it to the score."),
        _SMOOTHING,
        *_COLUMNS,
        _DECIMAL,
    ]
    if typed:
        learn(cases.located(session, typed), [field.value for field in fields])
    else:
        _ask(session, "Search for arrows", fields, learn)


def _start(session: Session, work: Callable[[], Learned], replaces: bool) -> None:
    before = session.network

    def adopt(learned: Learned) -> None:
        if session.network is not before:
            raise Error("the network was edited meanwhile, so the result was not used; learn again")
        _adopt(session, learned, replaces)

    session.start_task("learning", lambda _: work(), adopt)


def _adopt(session: Session, learned: Learned, replaces: bool) -> None:
    origin, reading = Origin(learned, learned.prior.pseudo_count), learned.reading
    study_of(session).record(learned.network, origin)
    step = counts.sentence(learned.summary())
    session.change(step, network=learned.network)
    if replaces:
        study_of(session).newcomers.add(learned.network)
        session.view.targets = tuple(
            dict.fromkeys([*session.view.targets, *learned.network.targets])
        )
    counts.show(session)
    session.say(f"{step}; {session.keyboard.label('undo')} undoes")
    warnings = []
    if replaces and locked_nodes(session):
        warnings.append("locks hold only when the tables alone are learned, so none held here")
    remarkable = reading and (reading.ignored or reading.remarks)
    if warnings or remarkable or learned.iterations or learned.remarks:
        counts.report(session, origin, *warnings)
