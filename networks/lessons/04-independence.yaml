format: 1
title: Conditional independence
about: What a missing arrow says, and why tables beat the joint.

networks:
  car:
    name: A car on a cold morning
    about: Ten yes/no nodes, none with more than two parents. Illustrative numbers.
    nodes:
      Battery: {about: The battery is charged., table: 0.9}
      Fuel: {about: There is fuel in the tank., table: 0.95}
      Plugs: {about: The spark plugs are clean., table: 0.9}
      Bulbs: {about: The bulbs are sound., table: 0.98}
      Radio: {about: The radio plays., parents: [Battery], table: {yes: 0.95, no: 0.05}}
      Lights:
        about: The lights come on.
        parents: [Battery, Bulbs]
        table: {"yes, yes": 0.99, "no, yes": 0.05}
        otherwise: 0
      Gauge:
        about: The gauge shows fuel.
        parents: [Battery, Fuel]
        table: {"yes, yes": 0.98, "yes, no": 0.05}
        otherwise: 0.01
      Spark:
        about: The plugs give a spark.
        parents: [Battery, Plugs]
        table: {"yes, yes": 0.99, "yes, no": 0.4}
        otherwise: 0.02
      Starts:
        about: The engine starts.
        parents: [Spark, Fuel]
        table: {"yes, yes": 0.95}
        otherwise: 0.01
      OnTime: {about: You get to work on time., parents: [Starts], table: {yes: 0.9, no: 0.1}}
    targets: [Starts]

  fever:
    name: Nine causes of fever
    about: Ten yes/no nodes, of which one has nine parents. Illustrative numbers.
    nodes:
      Cold: {table: 0.1}
      Flu: {table: 0.03}
      Measles: {table: 0.001}
      Mumps: {table: 0.001}
      Malaria: {table: 0.0005}
      Tonsillitis: {table: 0.01}
      Pneumonia: {table: 0.004}
      Heatstroke: {table: 0.002}
      Vaccination: {table: 0.005}
      Fever:
        noisy_or:
          leak: 0.01
          causes:
            Cold: 0.2
            Flu: 0.8
            Measles: 0.95
            Mumps: 0.7
            Malaria: 0.95
            Tonsillitis: 0.6
            Pneumonia: 0.8
            Heatstroke: 0.9
            Vaccination: 0.15

steps:
  - title: A silent radio
    network: car
    findings: Radio=no
    select: Radio
    text: >
      You get into the car, and the radio is dead. A radio does nothing for an engine, and
      there is no arrow from Radio to Starts. What does the silence do to the chance that
      the car starts?
    choose:
      from: P(Starts=yes)
      to: P(Starts=yes | Radio=no)
    after: >
      The radio tells you about the battery, the battery about the spark, and the spark about
      the engine. A missing arrow does **not** say that two nodes are unrelated.

  - title: Know the parents
    findings: []
    select: Spark
    text: >
      Starts has two parents, Spark and Fuel. Suppose that a mechanic has checked both.

      Observe Spark=yes and Fuel=yes: select each and press `1`. (`/` finds a node by name.)
    do:
      findings: Spark=yes, Fuel=yes
    after: >
      Starts is at {P(Starts=yes | Spark=yes, Fuel=yes)}, which is simply an entry of its
      table.

  - title: The radio again
    findings: Spark=yes, Fuel=yes, Radio=no
    select: Radio
    text: >
      With a spark and fuel both certain, you find the radio dead. What does that do now to
      the chance that the car starts?
    choose:
      from: P(Starts=yes | Spark=yes, Fuel=yes)
      to: P(Starts=yes | Spark=yes, Fuel=yes, Radio=no)
    after: >
      All that the radio could tell you was whether there is a spark, and you know that.
      Starts is **conditionally independent** of Radio, given Spark and Fuel. The same goes
      for Battery, Lights, Gauge, Plugs and Bulbs.

  - title: But not of everything
    findings: Spark=yes, Fuel=yes, OnTime=no
    select: OnTime
    text: >
      The spark and the fuel are still certain. This time you learn that the driver was late
      for work. What does that do to the chance that the car started?
    choose:
      from: P(Starts=yes | Spark=yes, Fuel=yes)
      to: P(Starts=yes | Spark=yes, Fuel=yes, OnTime=no)
    after: >
      OnTime lies below Starts: it is a **descendant**, and an effect is evidence of its
      cause. So this is the promise that the arrows make: **given its parents, a node is
      independent of all its non-descendants**.

  - title: The cost of the joint
    findings: []
    text: >
      That promise saves numbers. Without it you would need the whole joint: a chance for
      every world but the last, which gets what is left of 1. How many numbers is that, for
      these {nodes} yes/no nodes?
    predict: joint_parameters
    within: 0.1%
    after: >
      2 to the power {nodes}, less one. Nobody could supply them: what is the chance of a
      flat battery, a full tank, dirty plugs, sound bulbs and so on, all at once?

  - title: The cost of the tables
    select: Starts
    view: table
    text: >
      With the promise, each node needs one number for each row of its table. Starts has two
      parents, so it needs {parameters(Starts)}. No node here has more than two parents. At
      most how many numbers could {nodes} such nodes need?
    predict: nodes * parameters(Starts)
    after: >
      This car needs just {parameters}, since some nodes have fewer parents. Tables grow in
      step with the number of nodes, while the joint doubles with each. For 20 nodes it is
      at most 80, against over a million.

  - title: Until a node has many parents
    network: fever
    select: Fever
    text: >
      Here too are {nodes} yes/no nodes, but Fever has {arrows} parents. How many rows would
      its table have?
    predict: rows(Fever)
    after: >
      Each parent doubles a table, so this one node costs about half as much as the whole
      joint. The saving came from having few parents, and not from drawing a graph.

  - title: A way out
    select: Fever
    view: table
    text: >
      If each cause acts on its own, one number for each will do: how often it alone brings
      on a fever. One more, the **leak**, stands for all other causes. This is a
      **noisy-OR**, and it fills all {rows(Fever)} rows from {parameters(Fever)} numbers.
      With a cold and flu, you escape a fever only by escaping both of them and the leak, so
      those three chances are multiplied.
