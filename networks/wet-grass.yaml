name: Wet grass
about: >-
  Rain or the sprinkler can wet the lawn, and the sprinkler seldom runs in the rain. Try
  observing Sprinkler, which makes Rain unlikely; then intervene on it instead, and Rain
  stays put. Seeing is not doing. After Pearl's sprinkler example, with the numbers of
  Wikipedia's article on Bayesian networks.

nodes:
  Rain:
    about: It has rained.
    table: 0.2

  Sprinkler:
    about: The sprinkler has been on.
    parents: [Rain]
    table:
      yes: 0.01
      no:  0.4

  WetGrass:
    about: The grass is wet.
    parents: [Sprinkler, Rain]
    table:
      yes, yes: 0.99
      yes, no:  0.9
      no, yes:  0.8
      no, no:   0

targets: [Rain]

scenarios:
  wet: {WetGrass: yes}
  saw-sprinkler: {WetGrass: yes, Sprinkler: yes}
  ran-sprinkler: [WetGrass=yes, do(Sprinkler=yes)]
