format: 1
title: A tour of the keys
about: Move about, enter findings, take them back, and open the other views.

steps:
  - title: Welcome
    network: burglary
    targets: []
    select: Burglary
    text: >
      Here is a live network: five things that may or may not be so, called **nodes**.
      The left pane shows what depends on what. The right pane shows how likely each
      **state** of each node is.

      `Enter` goes on. At any time, `]` skips ahead, `[` goes back and `?` lists every key.
      Your place is remembered when you leave.

  - title: Move
    select: Burglary
    text: >
      Your alarm may ring for a burglary or for an earthquake, and two neighbours may phone
      you when they hear it. One node is always **selected**, and most keys act on it.

      Press `↓` until JohnCalls is selected.
    do: {select: JohnCalls}
    after: >
      The line under this pane describes the selected node. In a large network, `/` finds a
      node by its name.

  - title: Observe
    select: JohnCalls
    text: >
      John is on the phone. What you know is called a **finding**.

      With JohnCalls selected, press `Enter`, choose yes, and press `Enter` again.
    do:
      findings: JohnCalls=yes
    after: >
      Every bar followed at once. Burglary went from {P(Burglary=yes)} to
      {P(Burglary=yes | JohnCalls=yes)}. A chance before any finding is a **prior**, and a
      chance given the findings is a **posterior**. The column on the right is the change,
      in percentage points.

  - title: Observe faster
    select: JohnCalls
    text: >
      Now Mary phones too. Each state has a number beside it, and that key observes it.

      Select MaryCalls and press `1`.
    do:
      findings: JohnCalls=yes, MaryCalls=yes
    after: >
      Burglary is now at {P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)}. The top line
      gives **P(evidence)**, the chance of all your findings together: both neighbours call
      on just {P(JohnCalls=yes, MaryCalls=yes)} of days.

  - title: Pin a target
    select: MaryCalls
    text: >
      What you really care about is Burglary. A **target** stays at the top of the
      posteriors, and the analyses are about it.

      Select Burglary and press `t`.
    do: {targets: [Burglary]}
    after: The star marks a target. `t` again unpins it.

  - title: Predict
    findings: JohnCalls=yes, MaryCalls=yes, Earthquake=yes
    text: >
      Lessons often ask you to commit to an answer first, and hide the numbers until you
      have. (`H` hides and reveals them whenever you like.)

      After both calls, the radio reports an earthquake. What does that do to the chance of
      a burglary? Press the number of your answer.
    choose:
      from: P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)
      to: P(Burglary=yes | JohnCalls=yes, MaryCalls=yes, Earthquake=yes)
    after: The earthquake accounts for the alarm, so no burglar is needed. Lesson 5 is all about this.

  - title: Take it back
    select: Burglary
    text: >
      The radio was wrong: forget the earthquake.

      Select Earthquake and press `x` to retract its finding.
    do:
      findings: JohnCalls=yes, MaryCalls=yes
    after: >
      `X` retracts every finding. `u` undoes your last step, and `U` redoes it, so it is
      safe to try anything.

  - title: The tables
    select: Alarm
    view: table
    text: >
      All those posteriors come from a few numbers. Each node has a **table**, with a row for
      each combination of its **parents'** states. This is the table of Alarm: with a
      burglary and no earthquake, it rings with chance
      {P(Alarm=yes | Burglary=yes, Earthquake=no) as decimal}.

      Outside lessons, the selected node's table is always at the bottom of the screen.

  - title: The graph
    select: Alarm
    text: An arrow runs from each parent to its child. Press `v` to see them drawn.
    do: {view: graph}
    after: The keys for findings work here too. `v` again brings the two lists back.

  - title: Ask why
    text: >
      Which call did more to raise the chance of a burglary? Press `w`, for why.
    do: {view: why}
    after: >
      Without Mary's call the chance would be {P(Burglary=yes | JohnCalls=yes)}, and without
      John's, {P(Burglary=yes | MaryCalls=yes)}. Hers counts for more, since she is seldom
      fooled. In the same way, `n` ranks what to observe next.

  - title: On your own
    text: >
      `Tab` moves between panes, `Esc` backs out of one, `o` opens another network and `q`
      closes a pane or quits. The bottom line always shows keys that work just now.

      `:` takes a typed command, finding or question. Try `:P(Alarm=yes | MaryCalls=no)`
      some time. `L` lists the lessons.
