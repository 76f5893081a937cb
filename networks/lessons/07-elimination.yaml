format: 1
title: Enumeration and elimination
about: Two ways to an exact answer, and why the order of summing matters.

networks:
  fields:
    name: Six fields
    about: One rainfall wets six fields, and each has a moisture probe. Illustrative numbers.
    nodes:
      Rain: {table: 0.3}
      Wet1: &field {parents: [Rain], table: {yes: 0.85, no: 0.2}}
      Wet2: *field
      Wet3: *field
      Wet4: *field
      Wet5: *field
      Wet6: *field
      Probe1: {parents: [Wet1], table: &probe {yes: 0.9, no: 0.1}}
      Probe2: {parents: [Wet2], table: *probe}
      Probe3: {parents: [Wet3], table: *probe}
      Probe4: {parents: [Wet4], table: *probe}
      Probe5: {parents: [Wet5], table: *probe}
      Probe6: {parents: [Wet6], table: *probe}
    targets: [Wet1]

steps:
  - title: The question
    network: burglary
    findings: JohnCalls=yes, MaryCalls=yes
    text: >
      Both neighbours have called, and Burglary is the **query**. Earthquake and Alarm are
      **hidden**: neither asked about nor observed. **Enumeration** works out the chance of
      every world that fits the findings. How many such worlds are there?
    predict: terms(Burglary | JohnCalls=yes, MaryCalls=yes)
    after: >
      The calls are fixed, which leaves 2 × 2 × 2 for Burglary, Earthquake and Alarm. Each
      world is one **term** of the sum.

  - title: Enumeration
    view: {working: Burglary, by: enumeration}
    text: >
      Press `→` to walk through the terms, and `←` to go back. Each is a product of five
      table entries. The four with a burglary add up to
      {P(Burglary=yes, JohnCalls=yes, MaryCalls=yes) as decimal}.

      As you go, notice how often the same entries are multiplied together again.

  - title: Finish it
    view: {working: Burglary, by: enumeration, step: 10}
    text: >
      The terms with a burglary add up to
      {P(Burglary=yes, JohnCalls=yes, MaryCalls=yes) as decimal}, and those without one to
      {P(Burglary=no, JohnCalls=yes, MaryCalls=yes) as decimal}. What is the posterior chance
      of a burglary?
    predict: P(Burglary=yes | JohnCalls=yes, MaryCalls=yes)
    within: 3%
    after: >
      Divide by the sum of both. Enumeration is simple and always right, but each hidden node
      doubles the work. With 40 of them it needs over a million million terms.

  - title: Variable elimination
    view: {working: Burglary, by: elimination, order: [Earthquake, Alarm]}
    text: >
      **Variable elimination** does each piece of work once, and keeps the result in a table
      called a **factor**. To be rid of a hidden node, multiply the factors that hold it, and
      sum it out of the product.

      `→` steps through it. `↑` and `↓` pick a cell, and show how it was worked out.

  - title: One cell by hand
    view: {working: Burglary, order: [Earthquake, Alarm], step: 9}
    text: >
      Sum out Earthquake, for the cell with an alarm but no burglary. An earthquake has chance
      {P(Earthquake=yes) as decimal}, and the alarm then rings with
      {P(Alarm=yes | Burglary=no, Earthquake=yes) as decimal}. No earthquake has
      {P(Earthquake=no) as decimal}, and the alarm then rings with
      {P(Alarm=yes | Burglary=no, Earthquake=no) as decimal}. Multiply each pair, and add.
    predict: P(Alarm=yes | Burglary=no) as decimal
    within: 3%
    after: >
      It is the third row of the factor: `↓` twice shows the sum. From here on Earthquake is
      gone, and nothing ever has to look at it again.

  - title: The order matters
    network: fields
    findings: Probe1=yes, Probe2=yes, Probe3=no, Probe4=yes, Probe5=yes, Probe6=no
    select: Rain
    text: >
      Rain wets six fields, and you have read a probe in each. Is the first field wet? Rain
      and Wet2 to Wet6 are hidden. Any order gives the same answer. Which start needs the
      least arithmetic?
    choose:
      smallest:
        Sum out Rain first: >-
          operations(Wet1 | Probe1=yes, Probe2=yes, Probe3=no, Probe4=yes, Probe5=yes, Probe6=no | Rain)
        Sum out the fields first: >-
          operations(Wet1 | Probe1=yes, Probe2=yes, Probe3=no, Probe4=yes, Probe5=yes, Probe6=no
          | Wet2, Wet3, Wet4, Wet5, Wet6)
    after: >
      Those are multiplications and additions. A field shares factors with Rain alone, so
      summing it out is cheap. Rain shares a factor with every field.

  - title: How bad is it?
    select: Rain
    text: >
      To sum out Rain first, you must multiply all the factors that hold it. The product has
      a cell for each combination of Rain and the six fields. How many cells is that?
    predict: >-
      largest_factor(Wet1 | Probe1=yes, Probe2=yes, Probe3=no, Probe4=yes, Probe5=yes, Probe6=no | Rain)
    after: >
      With the fields first, no factor has more than
      {largest_factor(Wet1 | Probe1=yes, Probe2=yes, Probe3=no, Probe4=yes, Probe5=yes, Probe6=no)}
      cells, and that would hold for 600 fields too. **The largest factor sets the cost.**

  - title: Check your homework
    view: {working: Wet1, order: [Rain], step: 2}
    text: >
      Here are some orders compared. Always making the smallest factor next is a good
      rule, though in a densely linked network every order is costly. Then one must sample.

      On any network, `=` opens this pane. In it, `o` takes an order of your own, and `m`
      changes the method.
