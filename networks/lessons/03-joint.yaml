format: 1
title: The joint
about: Worlds, summing out and normalising, at the dentist's.

steps:
  - title: At the dentist's
    network: dentist
    select: Cavity
    text: >
      A cavity can make a tooth ache, and can make the dentist's probe catch. Give each of
      the three nodes a state, and you have one **world**, such as "a cavity, no ache, and a
      catch". How many different worlds are there?
    predict: worlds
    after: >
      2 × 2 × 2. Exactly one of them is the real one. A list of every world with its chance
      is the **joint distribution**, and it answers any question about these nodes.

  - title: Open the joint
    text: Press `J` to see the joint.
    do: {view: joint}
    after: >
      Each row is a world, and the chances add up to 1. `↑` and `↓` move through the rows. The
      marks ● and ○, and the sums beside the table, come into play shortly.

  - title: One world
    view: joint
    text: >
      A world's chance is a product, with one entry from each node's table. A cavity has
      chance {P(Cavity=yes) as decimal}. Given one, an ache has
      {P(Toothache=yes | Cavity=yes) as decimal}, and a catch
      {P(Catch=yes | Cavity=yes) as decimal}. What is the chance of the first world, in which
      all three are yes?
    predict: P(Cavity=yes, Toothache=yes, Catch=yes)
    within: 3%
    after: >
      That product is all that a Bayesian network means. Move through the rows with `↓`: each
      world's product is shown beside the table.

  - title: Summing out
    view: {joint: Toothache=yes}
    text: >
      How likely is an ache, whatever the rest may be? Add up the worlds in which
      Toothache=yes, marked ●. They are {P(Cavity=yes, Toothache=yes, Catch=yes) as decimal},
      {P(Cavity=yes, Toothache=yes, Catch=no) as decimal},
      {P(Cavity=no, Toothache=yes, Catch=yes) as decimal} and
      {P(Cavity=no, Toothache=yes, Catch=no) as decimal}.
    predict: P(Toothache=yes)
    within: 3%
    after: >
      You have **summed out** Cavity and Catch. The result is called a **marginal**, and every
      bar among the posteriors is one.

  - title: A finding strikes worlds out
    findings: Toothache=yes
    view: {joint: Cavity=yes}
    text: >
      A patient comes in with an ache. The worlds without one are now impossible, and have
      lost their marks. The four that are left add up to {P(Toothache=yes) as decimal}, and
      those with a cavity (●) to {P(Cavity=yes, Toothache=yes) as decimal}.

      So how likely is a cavity now?
    predict: P(Cavity=yes | Toothache=yes)
    within: 3%
    after: >
      The worlds that are left must add up to 1 again, so each is divided by their sum. This
      is **normalising**, and the divisor is P(evidence). All exact inference comes down to
      these three moves: strike out, sum out, normalise.

  - title: Your turn
    findings: Toothache=yes, Catch=yes
    view: {joint: Cavity=yes}
    text: >
      The probe catches as well. Two worlds are left: one with a cavity, at
      {P(Cavity=yes, Toothache=yes, Catch=yes) as decimal}, and one without, at
      {P(Cavity=no, Toothache=yes, Catch=yes) as decimal}. Normalise: how likely is a cavity?
    predict: P(Cavity=yes | Toothache=yes, Catch=yes)
    within: 3%
    after: >
      {P(Cavity=yes, Toothache=yes, Catch=yes) as decimal} /
      {P(Toothache=yes, Catch=yes) as decimal}. You never needed P(evidence) beforehand: it
      falls out as the sum of what is left.

  - title: Do the signs go together?
    findings: []
    text: >
      An ache has chance {P(Toothache=yes) as decimal}, and a catch {P(Catch=yes) as decimal}.
      There is no arrow between them. If they were independent, both together would have
      the product of the two. Which is larger?
    choose:
      largest:
        The product: P(Toothache=yes) * P(Catch=yes)
        The true chance of both: P(Toothache=yes, Catch=yes) as decimal
    after: >
      They go together, because they share a cause. Once Cavity is known, the link is gone:
      given a cavity, both together have {P(Toothache=yes, Catch=yes | Cavity=yes) as decimal},
      which is just {P(Toothache=yes | Cavity=yes) as decimal} ×
      {P(Catch=yes | Cavity=yes) as decimal}.

  - title: The catch
    view: joint
    text: >
      This joint needs {joint_parameters} numbers (the last world gets what is left of 1),
      and the tables only {parameters}. That is a small saving. But each new node doubles the
      joint: with 30 nodes it has over a billion worlds.

      The next lesson shows how a network escapes that.
