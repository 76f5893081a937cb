"""The commented file that a new network starts from."""

from __future__ import annotations

from bncore.formats.yaml.layout import scalar

_BODY = """\
about: Why will the car not start? The numbers are illustrative; put in your own.

nodes:
  # States are [yes, no] unless you name others, and one number is the chance of yes.
  Cold:
    about: The night was frosty.
    table: 0.2

  # A row lists the chances in the order of the states. 0.05, 5% and 1/20 are the same.
  Fuel:
    states: [full, low, empty]
    table: [70%, 25%, 5%]

  # A node with parents has a row for each of their states.
  FlatBattery:
    parents: [Cold]
    table:
      yes: 0.1
      no:  0.02

  # With several parents, a row's key names a state of each, in order.
  Starts:
    parents: [FlatBattery, Fuel]
    table:
      no, full: 0.99
      no, low:  0.95
    otherwise: 0        # every row that is not listed

  # Independent causes need one number each, not a whole table.
  WarningLight:
    noisy_or:
      leak: 0.01        # the chance with no cause present
      causes: {FlatBattery: 0.6, Fuel=low: 0.9, Fuel=empty: 0.95}

# The nodes that you care about stay on top.
targets: [FlatBattery, Fuel]

# Sets of findings to come back to.
scenarios:
  frosty-morning: {Cold: yes, Starts: no}
"""


def starter_text(name: str = "My network") -> str:
    return (
        "# A Bayesian network for bntui. The app reloads this file whenever you save it.\n"
        f"format: 1\nname: {scalar(name)}\n{_BODY}"
    )
