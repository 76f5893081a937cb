format: 1
title: Sampling, and where it fails
about: Rejection, likelihood weighting and Gibbs, one sample at a time.

networks:
  stairs:
    name: A light with two switches
    about: The light is on when just one of the switches is up. Illustrative numbers.
    nodes:
      Top: {about: The switch at the top is up., table: 0.3}
      Bottom: {about: The switch at the bottom is up., table: 0.6}
      Light:
        parents: [Top, Bottom]
        table: {"yes, no": 1, "no, yes": 1}
        otherwise: 0
    targets: [Top]

steps:
  - title: Roll the dice
    network: wet-grass
    view: {working: Rain, by: rejection}
    text: >
      Where exact inference costs too much, you can make up worlds at random and count them.
      Take the nodes parents first, and draw each from its table with a random number.

      Press `→` for each new **sample**, and `↑` and `↓` to see each draw. The estimate
      wanders at first, and settles slowly.

  - title: Rejection
    findings: WetGrass=yes
    view: {working: Rain, by: rejection}
    text: >
      Now the grass is seen to be wet. **Rejection sampling** draws just as before, throws
      away each sample in which the grass came out dry, and counts the rest.

      Press `→` until you have seen some kept and some rejected. It keeps
      {P(WetGrass=yes)} in the long run, which is P(evidence).

  - title: Rare evidence
    network: burglary
    findings: JohnCalls=yes, MaryCalls=yes
    text: >
      Both neighbours call on {P(JohnCalls=yes, MaryCalls=yes)} of days. Out of 1,000
      samples, about how many does rejection sampling keep?
    predict: 1000 * P(JohnCalls=yes, MaryCalls=yes) as whole
    after: >
      Far too few to estimate anything. Each further finding makes it worse, so rejection
      fails just when you know the most.

  - title: Likelihood weighting
    text: >
      **Likelihood weighting** throws nothing away. It sets each observed node, and weights
      the sample by the chance of that. A sample has drawn Alarm=no. John then calls with
      chance {P(JohnCalls=yes | Alarm=no) as decimal}, and Mary with
      {P(MaryCalls=yes | Alarm=no) as decimal}. What is its weight?
    predict: P(JohnCalls=yes, MaryCalls=yes | Alarm=no) as decimal
    after: >
      A sample that drew Alarm=yes would weigh
      {P(JohnCalls=yes, MaryCalls=yes | Alarm=yes) as decimal}, which is
      {P(JohnCalls=yes, MaryCalls=yes | Alarm=yes) / P(JohnCalls=yes, MaryCalls=yes | Alarm=no) as whole}
      times as much. But the calls come last, and cannot steer the draws above them: only
      {P(Alarm=yes)} of samples have an alarm.

  - title: A few heavy samples
    view: {working: Burglary, by: weighting}
    text: >
      Press `→` a few times. The samples all agree that there was no burglary, and they are
      all nearly worthless. Those that matter have not come up yet.

      `>` jumps to the last sample. See how few all 1,000 are **worth**, once a handful of
      heavy ones have outweighed the rest. `<` returns.

  - title: Gibbs sampling
    view: {working: Burglary, by: gibbs}
    text: >
      **Gibbs sampling** keeps one world, and changes it a node at a time. Each node is drawn
      again given its **Markov blanket**: its parents, its children, and their other parents.
      So findings do reach the nodes above them.

      Press `→` for each move, and `>` for the last. Each world is much like the one before.

  - title: Two switches
    network: stairs
    findings: Light=yes
    text: >
      This light is on when exactly one of two switches is up. It is on. Gibbs is in the world
      with Top down and Bottom up, and draws Top again, holding Bottom still. What is the
      chance that it moves Top up?
    predict: P(Top=yes | Bottom=yes, Light=yes)
    after: >
      That would put the light out, and so would moving Bottom. The other world has a true
      chance of {P(Top=yes | Light=yes)}, but to get there both must move at once.

  - title: Stuck
    view: {working: Top, by: gibbs}
    text: >
      Press `→`, and then `>`. The estimate never stirs, so it looks perfectly settled, and it
      is wrong. Zeros in tables can trap Gibbs for ever, and numbers near zero for a very long
      time. A steady estimate is no proof of a right one.

  - title: In the app
    network: burglary
    findings: JohnCalls=yes, MaryCalls=yes
    text: Press `m` to switch the whole app from exact answers to sampled ones.
    do: {sampled: true}
    after: >
      Each number now carries a ± margin. To halve it takes four times the samples. `M`
      chooses the sampler, and `m` goes back to exact. The app also samples by itself, and
      says so, when a network is too large for an exact answer.
