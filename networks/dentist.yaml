name: Dentist
about: >-
  A cavity can make a tooth ache, and can make the dentist's probe catch. Try observing
  Toothache, and see Catch rise. Then observe Cavity first: the ache now says nothing about
  the probe, for the two are independent given their cause. From Russell and Norvig.

nodes:
  Cavity:
    about: The tooth has a cavity.
    table: 0.2

  Toothache:
    about: The patient complains of an ache.
    parents: [Cavity]
    table:
      yes: 0.6
      no:  0.1

  Catch:
    about: The probe catches in the tooth.
    parents: [Cavity]
    table:
      yes: 0.9
      no:  0.2

targets: [Cavity]

scenarios:
  ache: {Toothache: yes}
  ache-and-catch: {Toothache: yes, Catch: yes}
