format: 1
title: Learning by counting
about: Tables from cases, the trouble with zero, and Laplace smoothing.

networks:
  blank:
    name: Tennis, before learning
    about: The arrows of naive Bayes, with every table still even.
    nodes:
      Play: {table: 1/2}
      Outlook: {states: [sunny, overcast, rain], parents: [Play], otherwise: [1/3, 1/3, 1/3]}
      Temperature: {states: [hot, mild, cool], parents: [Play], otherwise: [1/3, 1/3, 1/3]}
      Humidity: {states: [high, normal], parents: [Play], otherwise: [1/2, 1/2]}
      Wind: {states: [weak, strong], parents: [Play], otherwise: [1/2, 1/2]}
  raw: {cases: tennis.csv, naive_bayes: Play, smoothing: 0}
  add-one: {cases: tennis.csv, naive_bayes: Play, smoothing: 1}
  add-thousand: {cases: tennis.csv, naive_bayes: Play, smoothing: 1000}

steps:
  - title: Fourteen days
    network: blank
    targets: [Play]
    select: Play
    view: graph
    text: >
      So far an expert has supplied the tables. They can also be **learned** from records.
      For 14 days, someone noted the weather and whether tennis was played (Quinlan, 1986).

      The arrows are those of naive Bayes: Play is the **class**, and the only parent of each
      clue. That needs just {parameters} numbers, where the joint needs {joint_parameters}.

  - title: Count
    select: Outlook
    text: >
      To learn an entry, take the cases that fit its row, and see what share of them have its
      state. There was no play on {14 * P(Play=no)@raw as whole} days. Of those,
      {14 * P(Play=no, Outlook=sunny)@raw as whole} were sunny and
      {14 * P(Play=no, Outlook=rain)@raw as whole} were rainy. What is P(Outlook=sunny | Play=no)?
    predict: P(Outlook=sunny | Play=no)@raw
    within: 2%
    after: >
      No other tables make these 14 days likelier than the counted ones do, so
      they are called the **maximum likelihood** estimates.

  - title: The counts
    network: raw
    targets: [Play]
    select: Outlook
    view: counts
    text: >
      Here are all the counts for Outlook, each with its share of its row. Learning a whole
      network is no more than this, done for every node.

      Look at overcast with no play. It never happened in these 14 days. Keep that zero in
      mind.

  - title: A new day
    findings: Outlook=sunny, Temperature=cool, Humidity=high, Wind=strong
    select: Play
    text: >
      Today is sunny, cool, humid and windy, like none of the 14. For each class, multiply its
      prior by the four entries. Play gives
      {P(Play=yes, Outlook=sunny, Temperature=cool, Humidity=high, Wind=strong) as decimal},
      and no play gives
      {P(Play=no, Outlook=sunny, Temperature=cool, Humidity=high, Wind=strong) as decimal}.
      How likely is it that there is **no** play?
    predict: P(Play=no | Outlook=sunny, Temperature=cool, Humidity=high, Wind=strong)
    within: 3%
    after: >
      Because each clue is counted on its own, the model has an answer for a day that it has
      never seen. A counted joint would have had nothing to go on.

  - title: The trouble with zero
    findings: Outlook=overcast
    select: Outlook
    text: >
      It was overcast on {14 * P(Outlook=overcast) as whole} days, and tennis was played on
      all of them. Today is overcast. What
      chance of play does the counted model give?
    predict: P(Play=yes | Outlook=overcast)
    after: >
      Certainty, from so few days. The zero turns "never seen" into "impossible", and no other
      evidence can undo a zero in a product. Make it hot, humid and windy as well, and the
      answer is still {P(Play=yes | Outlook=overcast, Temperature=hot, Humidity=high, Wind=strong)}.

  - title: Laplace smoothing
    select: Outlook
    text: >
      The cure is to pretend that you saw everything once more than you did. The days
      without play were {14 * P(Play=no, Outlook=sunny) as whole} sunny,
      {14 * P(Play=no, Outlook=overcast) as whole} overcast and
      {14 * P(Play=no, Outlook=rain) as whole} rainy. Add a **pseudo-count** of 1 to each.
      What does P(Outlook=sunny | Play=no) become?
    predict: P(Outlook=sunny | Play=no)@add-one
    within: 2%
    after: >
      ({14 * P(Play=no, Outlook=sunny) as whole} + 1) / ({14 * P(Play=no) as whole} + 3): the
      total grows by one for each state. Overcast rises from nothing to
      {P(Outlook=overcast | Play=no)@add-one}. This is **Laplace smoothing**.

  - title: Try it
    select: Outlook
    view: counts
    text: >
      Press `+` until the pseudo-count is 1, and watch the smoothed values part from the raw
      ones. (`-` goes back.)
    do: {network: add-one}
    after: >
      An overcast day now gives {P(Play=yes | Outlook=overcast)} for play: likely, but open to
      further evidence. Only the clues were smoothed. The class keeps its plain count of
      {P(Play=yes)}.

  - title: Too much of it
    select: Play
    text: >
      An overcast day gives {P(Play=yes | Outlook=overcast)} with a pseudo-count of 1, and
      the prior for play is {P(Play=yes)}. Suppose that you added 1,000 to every count in
      the clues' tables. About what would an overcast day give then?
    choose:
      closest: P(Play=yes | Outlook=overcast)@add-thousand
      options: [50%, 65%, 85%, 100%]
    after: >
      The made-up cases drown the real ones, every row becomes even, and the clue says
      nothing. A pseudo-count is a prior, and it matters only where real counts are small.

  - title: Your own cases
    network: raw
    targets: [Play]
    text: >
      Learn it once from the file, as you would with a spreadsheet of your own. Type
      `:naive-bayes tennis.csv` and press `Enter`. Then choose Play as the class.
    do: {network: add-one}
    after: >
      The app adds one unless you say otherwise. `D` offers every way of learning, and
      `bntui evaluate` tests a model on cases that it was not learned from.
