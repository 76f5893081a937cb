"""What an elimination order costs, worked out from the shapes of the factors alone."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bncore.errors import Error
from bncore.progress import checkpoint
from bncore.text import listing
from bncore.working.question import Question

# Counting stops at a factor of this size: the rest of a hopeless order is slow even to count.
HOPELESS = 10**15


class Round(NamedTuple):
    """Multiply the `inputs` into a factor over `scope`, and sum `node` out of it.

    Factors are numbered from 0: first the starting ones, then the result of each round. The last
    round has the query as its node, and sums nothing out.
    """

    node: int
    inputs: tuple[int, ...]
    scope: tuple[int, ...]
    cells: int


@dataclass(frozen=True)
class Plan:
    """An order and its cost. Where it is not `complete`, the counts are lower bounds."""

    label: str
    order: tuple[str, ...]
    rounds: tuple[Round, ...]
    multiplications: int
    additions: int
    complete: bool

    @property
    def largest(self) -> int:
        """The cells of the largest factor."""
        return max(own.cells for own in self.rounds)

    @property
    def operations(self) -> int:
        return self.multiplications + self.additions


def starting_scopes(question: Question) -> list[tuple[int, ...]]:
    """The scope of each relevant table, and then of each finding that weighs states."""
    tables = [question.scope(at) for at in question.relevant]
    return tables + [() if at in question.fixed else (at,) for at in question.weights]


def plan_order(question: Question, first: Sequence[str] = ()) -> Plan:
    """Sum out the nodes named `first`, and then always the one that makes the smallest factor."""
    label = "your order" if first else "smallest first"
    question = question.keeping(first)
    return _count(question, label, _smallest_first(question, check_order(question, first)))


def compare_orders(question: Question, first: Sequence[str] = ()) -> list[Plan]:
    """The student's order, if there is one, beside three that follow a rule."""
    question = question.keeping(first)
    return [
        *([plan_order(question, first)] if first else []),
        plan_order(question),
        _count(question, "parents first", question.hidden),
        _count(question, "children first", question.hidden[::-1]),
    ]


def applying(question: Question, names: Sequence[str]) -> tuple[str, ...]:
    """The part of an order that still makes sense, now that the findings have changed."""
    index, known = question.network.index, {question.query, *question.fixed}
    return tuple(name for name in names if name in index and index[name] not in known)


def check_order(question: Question, names: Sequence[str]) -> list[int]:
    """The nodes' positions, or an error that says why one of them cannot be summed out."""
    chosen: dict[int, None] = {}
    for typed in names:
        name = question.network.find(typed).name
        at = question.network.index[name]
        if at in chosen:
            raise Error(f"{name} is in the order twice")
        if at == question.query or at in question.fixed:
            why = "is the node asked about" if at == question.query else "has a known state"
            others = listing(question.names(question.hidden)) or "none"
            raise Error(f"{name} {why}, so it is not summed out; that leaves {others}")
        chosen[at] = None
    return list(chosen)


def _smallest_first(question: Question, first: Sequence[int]) -> Iterator[int]:
    # Whole numbers, so that adding and taking away neighbours leaves no rounding error.
    bits = [round(math.log2(size) * 2**20) for size in question.network.sizes]
    together = {at: {at} for at in (*question.hidden, question.query)}
    for scope in starting_scopes(question):
        for at in scope:
            together[at].update(scope)
    width = {at: sum(bits[other] for other in together[at]) for at in together}
    queue = [(width[at], at) for at in question.hidden]
    heapq.heapify(queue)
    chosen = list(reversed(first))
    while chosen or queue:
        known, node = (None, chosen.pop()) if chosen else heapq.heappop(queue)
        if node not in together or known not in (None, width[node]):
            continue
        yield node
        neighbours = together.pop(node) - {node}
        for at in neighbours:
            gained = neighbours - together[at]
            together[at] |= gained
            together[at].remove(node)
            width[at] += sum(bits[other] for other in gained) - bits[node]
            if at != question.query:
                heapq.heappush(queue, (width[at], at))


def _count(question: Question, label: str, order: Iterable[int]) -> Plan:
    sizes = question.network.sizes
    rounds = tuple(_rounds(question, order))
    summed = [own for own in rounds if own.node != question.query]
    return Plan(
        label,
        question.names(own.node for own in summed),
        rounds,
        multiplications=sum((len(own.inputs) - 1) * own.cells for own in rounds),
        additions=sum(own.cells - own.cells // sizes[own.node] for own in summed),
        complete=rounds[-1].node == question.query,
    )


def _rounds(question: Question, order: Iterable[int]) -> Iterator[Round]:
    sizes = question.network.sizes
    rank = {at: place for place, at in enumerate(question.relevant)}
    pool = dict(enumerate(starting_scopes(question)))
    holders: dict[int, list[int]] = {at: [] for at in question.relevant}
    for number, scope in pool.items():
        for at in scope:
            holders[at].append(number)
    for number, node in enumerate(order, len(pool)):
        checkpoint()
        inputs = tuple(held for held in holders[node] if held in pool)
        # With the node last, the cells that are added together lie side by side.
        rest = sorted(
            {at for held in inputs for at in pool.pop(held)} - {node}, key=rank.__getitem__
        )
        cells = math.prod(sizes[at] for at in rest) * sizes[node]
        yield Round(node, inputs, (*rest, node), cells)
        if cells > HOPELESS:
            return
        pool[number] = tuple(rest)
        for at in rest:
            holders[at].append(number)
    yield Round(question.query, tuple(pool), (question.query,), sizes[question.query])
