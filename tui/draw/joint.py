"""The joint table, for the pane and for `bntui joint`."""

from __future__ import annotations

import math

import numpy as np

from bncore import Network
from bncore.node import Indices
from bncore.text import count
from bncore.working import Joint, World
from bncore.working.joint import MOST_WORLDS
from bncore.working.question import log
from tui.draw.numbers import decimal
from tui.draw.text import Cell, Row
from tui.draw.working import words
from tui.draw.working.page import Page
from tui.draw.working.terms import world_page
from tui.draw.working.words import Results, joined

_LONGEST_SUM = 30


def numbers_text(network: Network) -> str:
    joint = network.joint_parameters
    needed = f"about 10^{network.log10_worlds:,.0f}" if joint is None else f"{joint:,}"
    return f"{count(network.parameters, 'number')} in the tables, against the joint's {needed}"


def one_world(joint: Joint, world: World, results: Results) -> Page:
    notes = [] if joint.fits else [f"There are too many worlds to list: over {MOST_WORLDS:,}."]
    product = f"{words.product_text(world)} = {results.figure(world.log_chance)}"
    return world_page("One world", notes, world, [[(product, "accent")]])


def all_worlds(joint: Joint, results: Results, matching_only: bool = False) -> Page:
    """`●` marks a world that fits the findings and the query, `○` one that fits the findings."""
    network, weights = joint.network, joint.weights
    listed = listed_worlds(joint, matching_only)
    uncertain = bool(((weights > 0) & (weights < 1)).any())

    def line(index: int) -> list[Cell]:
        world = int(listed[index])
        mark, style = ("○", "") if weights[world] else (" ", "dim")
        if joint.matches_query[world]:
            mark, style = "●", "evidence"
        states = joint.states(world)
        texts = [mark, *(node.states[states[at]] for at, node in enumerate(network))]
        texts.append(results.figure(float(joint.log_chances[world])))
        if uncertain:
            texts.append(f"× {decimal(float(weights[world]))}")
        return [(text, style) for text in texts]

    def how(index: int) -> str:
        world = joint.world(joint.states(int(listed[index])))
        return f"This world: {words.product_text(world)} = {results.figure(world.log_chance)}"

    return Page(
        f"The joint: {count(len(weights), 'world')}",
        (),
        ["", *network.names, "chance", *(["weight"] if uncertain else [])],
        "<" + "*" * len(network) + "<" * (1 + uncertain),
        len(listed),
        line,
        how,
        _sums(joint, results),
    )


def listed_worlds(joint: Joint, matching_only: bool) -> Indices:
    return np.flatnonzero(joint.weights) if matching_only else np.arange(len(joint.weights))


def _sums(joint: Joint, results: Results) -> list[Row]:
    question = joint.question
    state, log_query = question.node.states[joint.state], float(joint.log_sums[joint.state])

    def total(worlds: Indices, log_sum: float) -> str:
        logs = [float(joint.log_chances[at]) + log(joint.weights[at]) for at in worlds[:8]]
        terms = joined(logs, results.figure, " + ")
        if not 1 < len(worlds) <= 8 or len(terms) > _LONGEST_SUM:
            terms = count(len(worlds), "world")
        return f"{terms} = {results.figure(log_sum)}"

    matching = total(np.flatnonzero(joint.matches_query), log_query)
    fitting = total(np.flatnonzero(joint.weights), joint.log_evidence)
    share = results.number(math.exp(log_query - joint.log_evidence))
    division = f"{results.figure(log_query)} / {results.figure(joint.log_evidence)}"
    both = ", findings" if question.findings else ""
    return [
        [(f"● {question.node.name}={state}{both}: ", "evidence"), (matching, "")],
        [("● ○ findings: " if question.findings else "● ○ all: ", ""), (fitting, "")],
        [(f"{words.question_text(question, state)} = {division} = ", ""), (share, "bold")],
    ]
