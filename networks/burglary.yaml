name: Burglar alarm
about: >-
  Your alarm rings for burglars, and sometimes for earthquakes. Two neighbours, John and
  Mary, may phone when they hear it. Try observing JohnCalls, then MaryCalls, and watch
  Burglary climb; then add Earthquake, which explains the alarm away.
  From Pearl (1988), with the numbers of Russell and Norvig.

nodes:
  Burglary:
    about: Someone has broken in.
    table: 0.001

  Earthquake:
    about: A small earthquake has shaken the house.
    table: 0.002

  Alarm:
    about: The alarm is ringing.
    parents: [Burglary, Earthquake]
    table:
      yes, yes: 0.95
      yes, no:  0.94
      no, yes:  0.29
      no, no:   0.001

  JohnCalls:
    about: John phones. He seldom misses the alarm, but other noises fool him.
    parents: [Alarm]
    table:
      yes: 0.9
      no:  0.05

  MaryCalls:
    about: Mary phones. She is seldom fooled, but often misses the alarm.
    parents: [Alarm]
    table:
      yes: 0.7
      no:  0.01

targets: [Burglary]

scenarios:
  both-call: {JohnCalls: yes, MaryCalls: yes}
  quake: {Alarm: yes, Earthquake: yes}
