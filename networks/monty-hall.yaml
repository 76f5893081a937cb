name: Monty Hall
about: >-
  A prize is behind one of three doors. You pick a door, and the host, who knows where the
  prize is, opens an empty one of the other two. Should you switch? Try observing Pick as 1 and
  Opened as 3, and look at Prize. The puzzle is Steve Selvin's (1975).

nodes:
  Prize:
    about: The door that hides the prize.
    states: [1, 2, 3]
    table: [1/3, 1/3, 1/3]
    observable: false

  Pick:
    about: The door that you pick first.
    states: [1, 2, 3]
    table: [1/3, 1/3, 1/3]

  Opened:
    about: The door that the host opens. It is never yours, and never the prize's.
    states: [1, 2, 3]
    parents: [Prize, Pick]
    table:
      1, 1: [0, 0.5, 0.5]
      1, 2: [0, 0, 1]
      1, 3: [0, 1, 0]
      2, 1: [0, 0, 1]
      2, 2: [0.5, 0, 0.5]
      2, 3: [1, 0, 0]
      3, 1: [0, 1, 0]
      3, 2: [1, 0, 0]
      3, 3: [0.5, 0.5, 0]

  SwitchWins:
    about: Switching to the other closed door wins the prize.
    parents: [Prize, Pick]
    table:
      1, 1: 0
      2, 2: 0
      3, 3: 0
    otherwise: 1
    observable: false

targets: [Prize, SwitchWins]

scenarios:
  door-3-opened: {Pick: 1, Opened: 3}
