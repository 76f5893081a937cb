format: 1
title: d-separation
about: Read independence off the arrows, then practise on endless questions.

networks:
  chain:
    name: A chain
    about: Illustrative numbers.
    nodes:
      Fire: {table: 0.01}
      Smoke: {parents: [Fire], table: {yes: 0.9, no: 0.01}}
      Siren: {parents: [Smoke], table: {yes: 0.95, no: 0.01}}

steps:
  - title: A chain
    network: chain
    select: Smoke
    view: graph
    text: >
      You can tell whether one node can say anything about another from the arrows alone.
      Follow each **path** between them, with or against the arrows. If every path is
      **blocked**, they are **d-separated**, and independent whatever the tables hold.

      A path passes through a node in one of three ways. This is the first: a **chain**.

  - title: Block the chain
    findings: Smoke=yes
    select: Fire
    view: graph
    text: A fire makes smoke, and smoke sets off the siren. You can see the smoke.
    choose: {independent: [Fire, Siren], given: [Smoke]}
    after: >
      The siren knows of the fire only by way of the smoke. **A chain is open until its middle
      node is observed.**

  - title: A fork
    network: dentist
    targets: []
    select: Toothache
    view: graph
    text: In a **fork**, both arrows leave the middle node. It is a common cause.
    choose: {independent: [Toothache, Catch]}
    after: >
      An ache raises Catch from {P(Catch=yes)} to {P(Catch=yes | Toothache=yes)}. But if you
      know of a cavity, Catch is {P(Catch=yes | Cavity=yes)} with or without the ache.
      **A fork too is open until its middle node is observed.**

  - title: A collider
    network: burglary
    targets: []
    select: Burglary
    view: graph
    text: In a **collider**, both arrows enter the middle node, as they do at Alarm.
    choose: {independent: [Burglary, Earthquake]}
    after: >
      A collider works the other way round. **It is blocked until its middle node is
      observed**, and then it opens. That is explaining away.

  - title: Below a collider
    findings: JohnCalls=yes
    select: Burglary
    view: graph
    text: Nobody has observed the alarm itself, but John has called.
    choose: {independent: [Burglary, Earthquake], given: [JohnCalls]}
    after: >
      His call is news of the alarm, and that is enough. An earthquake would now lower
      Burglary from {P(Burglary=yes | JohnCalls=yes)} to
      {P(Burglary=yes | JohnCalls=yes, Earthquake=yes)}. **A finding on any descendant of a
      collider opens it too.**

  - title: A longer path
    network: student
    targets: []
    findings: Letter=yes
    select: Hard
    view: graph
    text: >
      On a longer path, check each node in turn. One blocked node blocks the whole path.
    choose: {independent: [Hard, SAT], given: [Letter]}
    after: >
      The letter opens the collider at Grade, and the fork at Bright is not observed. A good
      letter despite a low SAT score does hint at an easy course.

  - title: Shut it again
    findings: Letter=yes, Bright=yes
    select: Hard
    view: graph
    text: Now you also know that the student is bright.
    choose: {independent: [Hard, SAT], given: [Letter, Bright]}
    after: So a new finding can open a path, and it can close one.

  - title: Let the app trace them
    network: asia
    targets: []
    findings: Dyspnoea=yes
    view: {independence: [Visit, Smoker]}
    text: >
      Where there are several paths, a single open one is enough to connect two nodes. This
      pane lists the paths, says where each is blocked, and checks the verdict against the
      numbers. Outside a lesson, select a node and press `i`.

      Next comes practice, on as many questions as you like.

  - title: Practice
    view: graph
    text: Observed chains and forks block. Colliders block unless observed, or observed below.
    drill: fresh networks
