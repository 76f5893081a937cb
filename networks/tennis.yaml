name: Play tennis
about: >-
  Is it a day for tennis? A naive Bayes classifier, counted from the fourteen days in
  tennis.csv, with one added to each count of the weather. Try observing Outlook as overcast:
  all four such days saw play, yet the answer is 6/7, not certainty. Learn the tables again
  without smoothing to see why. The days are from Quinlan (1986) and Mitchell (1997).

nodes:
  Play:
    about: Tennis is played. These are plain counts, 9 days of 14.
    table: 9/14

  Outlook:
    about: The look of the sky.
    states: [sunny, overcast, rain]
    parents: [Play]
    table:
      yes: [3/12, 5/12, 4/12]
      no:  [4/8, 1/8, 3/8]

  Temperature:
    about: How warm the day is.
    states: [hot, mild, cool]
    parents: [Play]
    table:
      yes: [3/12, 5/12, 4/12]
      no:  [3/8, 3/8, 2/8]

  Humidity:
    about: How damp the air is.
    states: [high, normal]
    parents: [Play]
    table:
      yes: [4/11, 7/11]
      no:  [5/7, 2/7]

  Wind:
    about: How hard the wind blows.
    states: [weak, strong]
    parents: [Play]
    table:
      yes: [7/11, 4/11]
      no:  [3/7, 4/7]

targets: [Play]

scenarios:
  overcast: {Outlook: overcast}
  new-day: {Outlook: sunny, Temperature: cool, Humidity: high, Wind: strong}
