name: Fire alarm
about: >-
  A sensor reports that people are leaving a building. Is there a fire, or has someone
  tampered with the alarm? Try observing Report, then Smoke, and watch the two causes trade
  places. From Poole and Mackworth.

nodes:
  Tampering:
    about: Someone has tampered with the alarm.
    table: 0.02

  Fire:
    about: The building is on fire.
    table: 0.01

  Alarm:
    about: The alarm is sounding.
    parents: [Tampering, Fire]
    table:
      yes, yes: 0.5
      yes, no:  0.85
      no, yes:  0.99
      no, no:   0.0001

  Smoke:
    about: Smoke can be seen.
    parents: [Fire]
    table:
      yes: 0.9
      no:  0.01

  Leaving:
    about: People are leaving the building.
    parents: [Alarm]
    table:
      yes: 0.88
      no:  0.001

  Report:
    about: The sensor reports that people are leaving.
    parents: [Leaving]
    table:
      yes: 0.75
      no:  0.01

targets: [Fire, Tampering]

scenarios:
  report: {Report: yes}
  report-and-smoke: {Report: yes, Smoke: yes}
