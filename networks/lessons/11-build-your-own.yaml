format: 1
title: Build your own
about: Add a node, fill in its table, and see how a wrong model gives tidy answers.

networks:
  blank-table:
    name: Wet grass
    about: The wet grass, and a new node whose table is still to be filled in.
    nodes: &garden
      Rain: {about: It has rained., table: 0.2}
      Sprinkler:
        about: The sprinkler has been on.
        parents: [Rain]
        table: {yes: 0.01, no: 0.4}
      WetGrass:
        about: The grass is wet.
        parents: [Sprinkler, Rain]
        table: {"yes, yes": 0.99, "yes, no": 0.9, "no, yes": 0.8, "no, no": 0}
      Slippery: {parents: [WetGrass], table: {yes: 0.5, no: 0.5}}
    targets: [Rain]

  slippery:
    name: Wet grass
    about: The wet grass, which may be slippery. The numbers for Slippery are illustrative.
    nodes: &finished
      <<: *garden
      Slippery: {parents: [WetGrass], table: {yes: 0.7, no: 0.05}}
    targets: [Rain]

  no-arrow:
    name: Wet grass, second opinion
    about: The sprinkler is on as often as before, but the arrow from Rain is left out.
    nodes:
      <<: *finished
      Sprinkler: {about: The sprinkler has been on., table: 0.322}
    targets: [Rain]

  idle-arrow:
    name: Wet grass, second opinion
    nodes:
      <<: *finished
      Sprinkler: {parents: [Rain], table: {yes: 0.322, no: 0.322}}
    targets: [Rain]

  slip:
    name: Wet grass, third opinion
    about: All the arrows are right, but one number is not.
    nodes:
      <<: *finished
      Rain: {about: It has rained., table: 0.02}
    targets: [Rain]

steps:
  - title: Add a node
    network: wet-grass
    select: WetGrass
    text: >
      Wet grass can be slippery. A cause is a parent, so the new node goes under WetGrass,
      which is selected.

      Press `e` for edit mode, and then `A` (a capital) to add a child. Type `Slippery` as its
      name, and press `Enter`.
    do: {network: blank-table}
    after: >
      It has the states yes and no, and a table with a row for each state of WetGrass. For now
      both rows are even, so Slippery says nothing about anything.

  - title: Fill in its table
    select: Slippery
    text: >
      Say that wet grass is slippery {P(Slippery=yes | WetGrass=yes)@slippery} of the time,
      and dry grass {P(Slippery=yes | WetGrass=no)@slippery}.

      Press `e` to edit the table. Type `0.7` and press `Enter`. Then go `↓` a row, type `0.05` and
      press `Enter`. The other column follows, since each row adds up to 1.
    do: {network: slippery}
    after: >
      Two numbers were enough. You never had to think about rain or sprinklers, because they
      reach Slippery only by way of WetGrass. It is slippery on {P(Slippery=yes)} of days.

  - title: Ask it something new
    findings: Slippery=yes
    select: Slippery
    text: >
      You step on the lawn in the dark, and slip. It rains on {P(Rain=yes)} of nights, and
      wet grass, if you could see it, would make that {P(Rain=yes | WetGrass=yes)}. How likely
      is it that it has rained?
    predict: P(Rain=yes | Slippery=yes)
    after: >
      A little less than wet grass would give, since dry grass is sometimes slippery too. You
      gave no number that links Slippery with Rain: the network worked that out.

  - title: A missing arrow
    network: no-arrow
    findings: Sprinkler=yes
    select: Sprinkler
    view: graph
    text: >
      A friend models the same garden. Their sprinkler is on just as often, on
      {P(Sprinkler=yes)} of days, but they forget that one seldom waters in the rain. You hear the
      sprinkler. Your model puts Rain at {P(Rain=yes | Sprinkler=yes)@slippery}. And theirs?
    predict: P(Rain=yes | Sprinkler=yes)
    after: >
      Just the prior, which is {P(Rain=yes | Sprinkler=yes) / P(Rain=yes | Sprinkler=yes)@slippery as whole}
      times too high. Every row adds up to 1, and nothing on screen looks amiss. A missing
      arrow is a claim of independence, and the network takes your word for it.

  - title: Put it back
    select: Sprinkler
    text: >
      Give Sprinkler its parent. Type `:add-arrow Rain Sprinkler` and press `Enter`.
    do: {network: idle-arrow}
    after: >
      Rain is still at {P(Rain=yes | Sprinkler=yes)}. The table now has two rows, but they are
      the same. An arrow only allows a dependence: the numbers must supply it. So a spare
      arrow costs you effort, while a missing one costs you the truth.

  - title: A bad estimate
    network: slip
    findings: Slippery=yes
    select: Slippery
    text: >
      Another friend has all the arrows right. You slip, and their model puts Rain at
      {P(Rain=yes | Slippery=yes)}, where yours said {P(Rain=yes | Slippery=yes)@slippery}. It
      looks every bit as exact. Which of their numbers should you check first?

      Press `S` (a capital) for sensitivity.
    do: {view: sensitivity}
    after: >
      It ranks the table entries by how far they move the answer. First comes the chance of
      rain itself, and there is the slip: {P(Rain=yes) as decimal}, where the garden has
      {P(Rain=yes)@slippery as decimal}.

  - title: Mend it
    select: Rain
    text: Rain is selected. Press `e`, type `0.2` and press `Enter`.
    do: {network: slippery}
    after: >
      Back to {P(Rain=yes | Slippery=yes)}. "Exact" means that the arithmetic is right, and
      not the model. Try yours on cases whose answers you know, and take most care over the
      few entries that matter.

  - title: Start from nothing
    text: >
      That is the whole craft: name the nodes, draw arrows from causes to effects, fill in
      the tables, and then try to catch the model out.

      `:new` starts an empty network, and `:w garden.yaml` saves the open one as plain text,
      which you can also edit by hand. `u` undoes any edit.
