format: 1
title: Seeing and doing
about: Simpson's paradox in kidney stones, and why an arrow need not be a cause.

networks:
  fire:
    name: Fire makes smoke
    about: Illustrative numbers.
    nodes:
      Fire: {table: 0.01}
      Smoke: {parents: [Fire], table: {yes: 0.9, no: 0.01}}
    targets: [Fire]

  backwards:
    name: The same numbers, arrow reversed
    about: The joint of "Fire makes smoke", written the other way round by Bayes' rule.
    nodes:
      Smoke: {table: 0.0189}
      Fire: {parents: [Smoke], table: {yes: 90/189, no: 10/9811}}
    targets: [Fire]

steps:
  - title: The records
    network: kidney-stones
    select: Success
    text: >
      These are the records of 700 patients with kidney stones (Charig and others, 1986).
      Some had open surgery, and some a small puncture, called percutaneous.

      Select Treatment and press `1` to look only at those who had open surgery.
    do:
      findings: Treatment=open
    after: >
      {P(Success=yes | Treatment=open)} of them did well, against
      {P(Success=yes | Treatment=percutaneous)} of those who had the puncture. It seems that
      the puncture is the better treatment.

  - title: Look closer
    findings: []
    select: Success
    view: table
    text: >
      Now split the patients by the size of the stone. With small stones, open surgery wins,
      by {P(Success=yes | Size=small, Treatment=open)} to
      {P(Success=yes | Size=small, Treatment=percutaneous)}. With large stones it wins too, by
      {P(Success=yes | Size=large, Treatment=open)} to
      {P(Success=yes | Size=large, Treatment=percutaneous)}.

      Better in each group, and worse overall: this is **Simpson's paradox**.

  - title: Who got which?
    findings: Treatment=open
    select: Size
    text: >
      Large stones are harder to cure, and {P(Size=large)} of the patients had one. The
      surgeons chose each treatment. Guess: of those who had open surgery, what share had a
      large stone?
    choose:
      closest: P(Size=large | Treatment=open)
      options: [25%, 50%, 75%]
    after: >
      For the puncture it was {P(Size=large | Treatment=percutaneous)}. Open surgery got the
      hard cases, so **seeing** that a patient had it is bad news about their stone. Size,
      a cause of both the treatment and the outcome, is a **confounder**.

  - title: Intervene
    findings: []
    select: Treatment
    view: graph
    text: >
      A patient's question is a different one: what if I **choose** open surgery? A choice says
      nothing about the stone.

      With Treatment selected, press `d`, for do, and pick open.
    do:
      findings: do(Treatment=open)
    after: >
      The arrow from Size is cut, and Size stays at its prior, as it would in a randomised
      trial. Success is now {P(Success=yes | do(Treatment=open))}.

  - title: Work out the other
    findings: do(Treatment=percutaneous)
    select: Treatment
    text: >
      Give everyone the puncture instead. It cures
      {P(Success=yes | Size=small, Treatment=percutaneous)} of small stones and
      {P(Success=yes | Size=large, Treatment=percutaneous)} of large ones, and
      {P(Size=small)} of all stones are small. What share of patients does well?
    predict: P(Success=yes | do(Treatment=percutaneous))
    within: 2%
    after: >
      Against {P(Success=yes | do(Treatment=open))} for open surgery. Seeing and doing rank the
      treatments in opposite orders, and a decision calls for doing. This holds only if Size
      is the one confounder, which the records alone cannot prove.

  - title: Smoke and fire
    network: fire
    findings: do(Smoke=yes)
    select: Smoke
    view: graph
    text: >
      **Seeing** smoke raises the chance of a fire from {P(Fire=yes)} to
      {P(Fire=yes | Smoke=yes)}. Now you **make** smoke, with a smoke machine. Against its
      prior, what happens to the chance of a fire?
    choose:
      from: P(Fire=yes)
      to: P(Fire=yes | do(Smoke=yes))
    after: News travels both ways along an arrow. The effects of an action travel only forwards.

  - title: Turn the arrow round
    network: backwards
    findings: Smoke=yes
    select: Smoke
    view: graph
    text: >
      Here the arrow runs from Smoke to Fire, with tables to suit. Fire still has a prior of
      {P(Fire=yes)}, and seeing smoke still gives {P(Fire=yes | Smoke=yes)}. The two networks
      have the very same joint, so no amount of watching could tell them apart.

  - title: An arrow need not be a cause
    findings: do(Smoke=yes)
    select: Smoke
    view: graph
    text: >
      Switch on the smoke machine in this reversed network. What does it say happens to the
      chance of a fire?
    choose:
      from: P(Fire=yes)
      to: P(Fire=yes | do(Smoke=yes))
    after: >
      Nonsense, correctly worked out. For seeing, any arrows that fit the joint will do. For
      doing, they must be causes, and that knowledge has to come from you or from an
      experiment. Be most wary of arrows that were learned from records.
