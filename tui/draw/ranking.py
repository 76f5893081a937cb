"""What to observe next."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from bncore.analysis.information import Candidate, Outcome, Ranking
from bncore.analysis.target import main_states, split
from bncore.evidence import Finding
from bncore.text import listing
from tui.draw.numbers import bar, chance, change, change_style, number_format
from tui.draw.text import Cell, Row, columns, pad, row_width, share_out, squeeze, width

MOST_OUTCOMES = 6


def bits_text(bits: float) -> str:
    return f"{bits:.3f}" if bits >= 0.001 else f"{bits:.0e}".replace("e-0", "e-") if bits else "0"


def ranking_summary(ranking: Ranking) -> str:
    summed = ", summed over them one at a time" if ranking.separately else ""
    return f"{bits_text(ranking.entropy)} bits of doubt about {listing(ranking.targets)}{summed}"


def nothing_to_observe(ranking: Ranking) -> str:
    if not ranking.entropy:
        return f"Nothing is left to learn about {listing(ranking.targets)}."
    return f"Nothing that can be observed bears on {listing(ranking.targets)}."


def candidate_list(
    candidates: Sequence[Candidate], by_cost: bool, cells: int, marked: Collection[str]
) -> list[Row]:
    """A header, then a row for each candidate, with a bar for what it is ranked by."""
    costs = any(one.cost is not None for one in candidates)
    scores = [one.worth if by_cost and one.cost != 0 else one.bits for one in candidates]
    scale = max(scores, default=0) or 1
    bar_cells = 20 if cells >= 60 else 9
    titles = ["observe", "bits", *["cost"] * costs, "bits/cost" if costs and by_cost else ""]
    lines: list[list[Cell]] = [[(title, "dim") for title in titles]]
    for one, score in zip(candidates, scores, strict=True):
        share = 1 if by_cost and one.cost == 0 else score / scale
        name = (f"× {one.node}", "dim") if one.node in marked else one.node
        lines.append([name, bits_text(one.bits), *[_cost(one)] * costs, bar(share, bar_cells)])
    return columns(lines, "*>" + ">" * costs + "<", cells, gap=1 if cells < 50 else 2)


def outcome_table(
    ranking: Ranking, node: str, outcomes: Sequence[Outcome], cells: int
) -> list[Row]:
    """A column for each thing that the node may show, and a row for each target."""
    targets = _target_states(ranking, 8)
    room = cells - 12 - number_format.width
    shown = _likeliest(outcomes, max(2, room // number_format.width))
    size = max(number_format.width, room // len(shown) - 1)
    lines: list[list[Cell]] = [
        ["", ("now", "dim"), *((squeeze(one.state, size), "bold") for one in shown)],
        ["", "", *((chance(one.chance), "dim") for one in shown)],
    ]
    for target in targets:
        now = chance(split(ranking.beliefs, target)[0])
        lines.append(["", now, *(_after(ranking, one, target) for one in shown)])
    numbers = columns(lines, ">" * len(lines[0]), gap=1 if cells < 50 else 2)
    room, hidden = cells - row_width(numbers[0]), _unshown(ranking, node, shown)
    labels = [("if it shows", "dim"), (f"chance (+{hidden})" if hidden else "chance", "dim")]
    labels += [
        (_label(one, room) if len(ranking.targets) > 1 else f"target: {one.state}", "")
        for one in targets
    ]
    size = min(room, max(width(text) for text, _ in labels))
    pairs = zip(labels, numbers, strict=True)
    return [[(pad(text, size), style), *row] for (text, style), row in pairs]


def ranking_table(
    ranking: Ranking, rows: Sequence[tuple[Candidate, Sequence[Outcome]]]
) -> list[Row]:
    """Candidates and their outcomes together, for a page."""
    targets = _target_states(ranking, 3)
    costs = ["cost", "bits/cost"] * ranking.has_costs
    titles = ["observe", "bits", *costs, "if it shows", "chance", *map(_label, targets)]
    blank: list[Cell] = [""] * (2 + len(costs))
    now = [chance(split(ranking.beliefs, target)[0]) for target in targets]
    lines: list[list[Cell]] = [[(title, "dim") for title in titles], [*blank, "(now)", "", *now]]
    for one, outcomes in rows:
        worth = [_cost(one), "free" if one.cost == 0 else bits_text(one.worth)] if costs else []
        lead: list[Cell] = [(one.node, "bold"), bits_text(one.bits), *worth]
        for outcome in outcomes:
            after = (_after(ranking, outcome, target) for target in targets)
            lines.append([*lead, outcome.state, chance(outcome.chance), *after])
            lead = blank
        if hidden := _unshown(ranking, one.node, outcomes):
            lines.append([*blank, (f"+{hidden} more", "dim")])
    return columns(lines, "<>" + ">" * len(costs) + "<>" + ">" * len(targets))


def _cost(candidate: Candidate) -> str:
    return "" if candidate.cost is None else f"{candidate.cost:g}"


def _likeliest(outcomes: Sequence[Outcome], most: int) -> list[Outcome]:
    kept = {one.state for one in sorted(outcomes, key=lambda one: -one.chance)[:most]}
    return [one for one in outcomes if one.state in kept]


def _unshown(ranking: Ranking, node: str, shown: Sequence[Outcome]) -> int:
    return int((ranking.beliefs.vector(node) > 0).sum()) - len(shown)


def _target_states(ranking: Ranking, most: int) -> list[Finding]:
    each = max(1, most // len(ranking.targets))
    return [one for name in ranking.targets for one in main_states(ranking.beliefs, name)[:each]]


def _label(target: Finding, cells: int = 1000) -> str:
    """Node and state are shortened apart, so that two states never read the same."""
    if target.state == "yes":
        return target.node
    parts = target.node, target.state
    return "=".join(map(squeeze, parts, share_out(list(map(width, parts)), cells - 1)))


def _after(ranking: Ranking, outcome: Outcome, target: Finding) -> Cell:
    if not outcome.posteriors:
        return "clash", "warning"
    value = outcome.posteriors[target.node][target.state]
    moved = value - split(ranking.beliefs, target)[0]
    return chance(value), change_style(moved) if change(moved) else ""
