"""Edits as pure functions: each takes a network and returns a new one, or raises `Error`.

Names match as in findings: exactly or, where that is unambiguous, in any letter case.
"""

from bncore.editing.arrows import add_arrow, remove_arrow
from bncore.editing.carrying import carry_findings
from bncore.editing.cells import covary, get_row, set_cell, set_row
from bncore.editing.nodes import (
    add_node,
    describe_network,
    describe_node,
    empty_network,
    remove_node,
    rename_node,
)
from bncore.editing.noisy import make_noisy, make_plain
from bncore.editing.scenarios import (
    rename_scenario,
    with_scenario,
    with_targets,
    without_scenario,
)
from bncore.editing.states import add_state, remove_state, rename_state, reorder_states

__all__ = [
    "add_arrow",
    "add_node",
    "add_state",
    "carry_findings",
    "covary",
    "describe_network",
    "describe_node",
    "empty_network",
    "get_row",
    "make_noisy",
    "make_plain",
    "remove_arrow",
    "remove_node",
    "remove_state",
    "rename_node",
    "rename_scenario",
    "rename_state",
    "reorder_states",
    "set_cell",
    "set_row",
    "with_scenario",
    "with_targets",
    "without_scenario",
]
