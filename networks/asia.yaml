name: Chest clinic (Asia)
about: >-
  A patient is short of breath. Is it tuberculosis, lung cancer or bronchitis? Try observing
  Dyspnoea and Visit, ask what to observe next, and then see what an XRay changes.
  A fictitious clinic, from Lauritzen and Spiegelhalter (1988).

nodes:
  Visit:
    about: The patient has lately been to Asia.
    table: 0.01

  Smoker:
    about: The patient smokes.
    table: 0.5

  Tuberculosis:
    about: The patient has tuberculosis.
    parents: [Visit]
    table:
      yes: 0.05
      no:  0.01

  Cancer:
    about: The patient has lung cancer.
    parents: [Smoker]
    table:
      yes: 0.1
      no:  0.01

  Bronchitis:
    about: The patient has bronchitis.
    parents: [Smoker]
    table:
      yes: 0.6
      no:  0.3

  Either:
    about: Cancer or tuberculosis, which look alike on an X-ray.
    parents: [Cancer, Tuberculosis]
    table:
      yes, yes: 1
      yes, no:  1
      no, yes:  1
      no, no:   0

  XRay:
    about: The chest X-ray shows a shadow.
    parents: [Either]
    table:
      yes: 0.98
      no:  0.05

  Dyspnoea:
    about: The patient is short of breath.
    parents: [Bronchitis, Either]
    table:
      yes, yes: 0.9
      yes, no:  0.8
      no, yes:  0.7
      no, no:   0.1

targets: [Tuberculosis, Cancer, Bronchitis]

scenarios:
  traveller: {Visit: yes, Dyspnoea: yes}
  smoker: {Smoker: yes, Dyspnoea: yes, XRay: yes}
