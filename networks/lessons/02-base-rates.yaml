format: 1
title: Base rates
about: Why a reliable witness to a rare event is usually wrong.

networks:
  rough-street:
    name: A rougher street
    about: The same alarm and neighbours, with an illustrative burglary rate 50 times as high.
    nodes:
      Burglary: {table: 0.05}
      Earthquake: {table: 0.002}
      Alarm:
        parents: [Burglary, Earthquake]
        table: [[0.95, 0.05], [0.94, 0.06], [0.29, 0.71], [0.001, 0.999]]
      JohnCalls: {parents: [Alarm], table: {yes: 0.9, no: 0.05}}
      MaryCalls: {parents: [Alarm], table: {yes: 0.7, no: 0.01}}
    targets: [Burglary]

  insurer:
    name: A car insurer
    about: Reckless driving and icy roads cause crashes, and crashes cause claims. Illustrative numbers.
    nodes:
      Reckless: {about: The driver takes risks., table: 0.1}
      Icy: {about: The winter was an icy one., table: 0.2}
      Crash:
        about: The driver crashed this year.
        parents: [Reckless, Icy]
        table:
          yes, yes: 0.4
          yes, no:  0.15
          no, yes:  0.12
          no, no:   0.02
      Claim:
        about: The driver claims for damage to the car.
        parents: [Crash]
        table: {yes: 0.9, no: 0.01}
    targets: [Reckless]

steps:
  - title: From cause to effect
    network: burglary
    findings: Burglary=yes
    select: JohnCalls
    text: >
      Suppose that there is a burglary. The alarm rings
      {P(Alarm=yes | Burglary=yes)} of the time, and your neighbour John phones
      for {P(JohnCalls=yes | Alarm=yes)} of alarms. How likely is it that John calls?
    predict: P(JohnCalls=yes | Burglary=yes)
    after: >
      Reasoning along the arrows is easy: about {P(Alarm=yes | Burglary=yes) as decimal} ×
      {P(JohnCalls=yes | Alarm=yes) as decimal}, and a little more for the times that
      he calls with no alarm. John is a good witness, who reports most burglaries.

  - title: From effect to cause
    findings: JohnCalls=yes
    select: Burglary
    text: >
      Now turn it round. John calls for {P(JohnCalls=yes | Burglary=yes)} of burglaries, and
      he has just called. How likely is a burglary? Go by your first feeling.
    predict: P(Burglary=yes | JohnCalls=yes)
    after: >
      If you guessed far higher, you took P(call | burglary) for P(burglary | call). They
      are different questions, and the second depends on how rare burglaries are in the
      first place: their **base rate**.

  - title: Count the days
    text: >
      Picture 100,000 days. There is a burglary on {100000 * P(Burglary=yes) as whole} of
      them, and John calls on {100000 * P(Burglary=yes, JohnCalls=yes) as whole} of those.
      But he also calls on {P(JohnCalls=yes | Burglary=no)} of the other
      {100000 * P(Burglary=no) as whole} days. About how many false calls is that?
    predict: 100000 * P(Burglary=no, JohnCalls=yes) as whole
    within: 10%
    after: >
      A small share of a great many days swamps a large share of a few. Of all his
      {100000 * P(JohnCalls=yes) as whole} calls, only
      {100000 * P(Burglary=yes, JohnCalls=yes) as whole} are for a burglary, which is
      {P(Burglary=yes | JohnCalls=yes)}. That division is **Bayes' rule**.

  - title: Which neighbour?
    findings: []
    text: >
      John calls for {P(JohnCalls=yes | Alarm=yes)} of alarms, and on
      {P(JohnCalls=yes | Alarm=no)} of quiet days. Mary calls for only
      {P(MaryCalls=yes | Alarm=yes)} of alarms, and on {P(MaryCalls=yes | Alarm=no)} of quiet
      days. Whose call makes a burglary likelier?
    choose:
      largest:
        John's call: P(Burglary=yes | JohnCalls=yes)
        Mary's call: P(Burglary=yes | MaryCalls=yes)
    after: >
      What counts is the **likelihood ratio**: how many times likelier the report is with a
      burglary than without. For John it is
      {P(JohnCalls=yes | Burglary=yes) / P(JohnCalls=yes | Burglary=no) as whole}, and for Mary
      {P(MaryCalls=yes | Burglary=yes) / P(MaryCalls=yes | Burglary=no) as whole}. Posterior
      odds are prior odds times that ratio.

  - title: Two witnesses
    select: Burglary
    text: >
      Let both of them call. Select JohnCalls and press `1` for yes; then do the same for
      MaryCalls. Watch Burglary as you go.
    do:
      findings: JohnCalls=yes, MaryCalls=yes
    after: >
      {P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)}: far more than either call gave alone,
      since two mistakes seldom fall on one day. Yet it is still under a half. Even a sure
      alarm would give only {P(Burglary=yes | Alarm=yes)}, as alarms too ring for other
      reasons.

  - title: Another street
    network: rough-street
    findings: JohnCalls=yes, MaryCalls=yes
    text: >
      Move house, with the same alarm and the same neighbours, to a street where the base
      rate is {P(Burglary=yes)} in place of {P(Burglary=yes)@burglary}. Both call. At home
      that meant {P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)@burglary}. And here?
    choose:
      closest: P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)
      options: [30%, 50%, 75%, 95%]
    after: The same evidence, and the opposite conclusion. Evidence shifts a prior; it does not replace it.

  - title: Build from causes
    network: insurer
    select: Crash
    view: table
    text: >
      An insurer wants to know what a claim says about the driver. Nobody can write that
      number down directly. But it is easy to say how often each kind of driver crashes in
      each kind of winter, as in this table, and how often a crash leads to a claim.

      So **build from causes to effects**, and leave the reverse to the network.

  - title: Ask from effects
    findings: Claim=yes
    select: Claim
    text: >
      {P(Reckless=yes)} of drivers are reckless. In a year, {P(Claim=yes | Reckless=yes)} of
      them make a claim, against {P(Claim=yes | Reckless=no)} of careful drivers. A claim
      arrives. How likely is it that the driver is reckless?
    predict: P(Reckless=yes | Claim=yes)
    after: >
      Of 1,000 drivers, {1000 * P(Reckless=yes, Claim=yes) as whole} reckless ones claim, and
      {1000 * P(Reckless=no, Claim=yes) as whole} careful ones. The claim is real evidence,
      but most claimants are careful, because most drivers are. Arrows say how the numbers
      were given; questions may run either way.
