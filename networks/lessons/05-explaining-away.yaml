format: 1
title: Explaining away
about: Rival causes of one effect, and why naive Bayes cannot weigh them.

networks:
  timer:
    name: Wet grass, sprinkler on a timer
    about: The sprinkler runs whatever the weather. Illustrative numbers.
    nodes:
      Rain: {about: It has rained., table: 0.2}
      Sprinkler: {about: The sprinkler has been on., table: 0.3}
      WetGrass:
        about: The grass is wet.
        parents: [Sprinkler, Rain]
        table:
          yes, yes: 0.99
          yes, no:  0.9
          no, yes:  0.8
          no, no:   0
    targets: [Rain]

  naive:
    name: The alarm as naive Bayes
    about: Each clue has the right chances given Burglary, taken from the burglar alarm network.
    nodes:
      Burglary: {table: 0.001}
      Alarm: {parents: [Burglary], table: {yes: 0.94002, no: 0.001578}}
      Earthquake: {parents: [Burglary], table: {yes: 0.002, no: 0.002}}
    targets: [Burglary]

steps:
  - title: Two unrelated causes
    network: burglary
    findings: Earthquake=yes
    select: Earthquake
    text: >
      Burglaries and earthquakes can both set off your alarm. You are at work and have heard
      nothing from home, when the radio reports an earthquake. What does that do to the
      chance of a burglary?
    choose:
      from: P(Burglary=yes)
      to: P(Burglary=yes | Earthquake=yes)
    after: Sharing an effect does not link two causes, so long as you know nothing of the effect.

  - title: The alarm rings
    findings: []
    select: Earthquake
    text: >
      Start again, on another day. The alarm company phones: your alarm is ringing.

      Select Alarm and press `1` for yes. Watch both causes.
    do:
      findings: Alarm=yes
    after: >
      Something set it off, so both suspects rise: Burglary to {P(Burglary=yes | Alarm=yes)},
      and Earthquake to {P(Earthquake=yes | Alarm=yes)}.

  - title: And then the radio
    findings: Alarm=yes, Earthquake=yes
    select: Earthquake
    text: >
      You are driving home, with a burglary at {P(Burglary=yes | Alarm=yes)}, when the radio
      reports an earthquake. About how likely is a burglary now?
    choose:
      closest: P(Burglary=yes | Alarm=yes, Earthquake=yes)
      options: [0.5%, 10%, 35%, 60%]
    after: >
      The earthquake **explains away** the alarm, and Burglary drops nearly to its prior of
      {P(Burglary=yes)}. The news that told you nothing before has become decisive: causes
      that are independent become **dependent once their common effect is known**.

  - title: It works both ways
    findings: Alarm=yes, Earthquake=no
    select: Earthquake
    text: >
      Suppose instead that the radio says that there has been **no** earthquake. The alarm is
      still ringing. What does the news do to the chance of a burglary?
    choose:
      from: P(Burglary=yes | Alarm=yes)
      to: P(Burglary=yes | Alarm=yes, Earthquake=no)
    after: Clear one suspect, and the suspicion falls on the others.

  - title: Wet grass
    network: timer
    findings: WetGrass=yes, Sprinkler=yes
    select: Sprinkler
    text: >
      It rains on {P(Rain=yes)} of nights, and this sprinkler is on a timer. You find the
      grass wet, which lifts Rain to {P(Rain=yes | WetGrass=yes)}. Then you see that the
      sprinkler has been on. How likely is rain now?
    predict: P(Rain=yes | WetGrass=yes, Sprinkler=yes)
    after: >
      Back almost to the prior, but not below it. The sprinkler is no evidence against rain.
      It only cancels the evidence for rain, since the grass would very likely be wet anyway.

  - title: Not every drop is explaining away
    network: wet-grass
    findings: WetGrass=yes, Sprinkler=yes
    select: Sprinkler
    view: graph
    text: >
      This gardener seldom waters in the rain, so there is an arrow from Rain to Sprinkler.
      The same findings now put Rain at {P(Rain=yes | WetGrass=yes, Sprinkler=yes)}, far below
      its prior. But the sprinkler alone, with the grass unseen, gives
      {P(Rain=yes | Sprinkler=yes)}. That drop is the direct arrow's work.

  - title: Naive Bayes
    network: naive
    findings: Alarm=yes
    select: Burglary
    view: graph
    text: >
      A **naive Bayes** model makes the thing that you ask about the only parent of every
      clue. Here is the alarm in that form. Each clue has the right chances given Burglary,
      so with one clue it is right: the alarm gives {P(Burglary=yes | Alarm=yes)}, just as
      before.

  - title: The radio, once more
    findings: Alarm=yes, Earthquake=yes
    select: Earthquake
    view: graph
    text: >
      The alarm is ringing, and the radio reports an earthquake. In this naive model, what
      does the report do to the chance of a burglary?
    choose:
      from: P(Burglary=yes | Alarm=yes)
      to: P(Burglary=yes | Alarm=yes, Earthquake=yes)
    after: >
      The true answer is {P(Burglary=yes | Alarm=yes, Earthquake=yes)@burglary}. In naive Bayes
      each clue multiplies the odds by a fixed ratio of its own, whatever the other clues
      are. An earthquake alone says nothing, so it can never say anything. To explain away,
      two arrows must meet at one node.
