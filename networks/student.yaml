name: Student
about: >-
  A grade depends on the student and on the course, and the professor's letter depends on the
  grade alone. Try observing a Grade of C, and see Bright fall; then add a high SAT, and the
  blame moves to the Hard course. From Koller and Friedman (2009).

nodes:
  Hard:
    about: The course is hard.
    table: 0.4

  Bright:
    about: The student is bright.
    table: 0.3

  Grade:
    about: The student's grade in the course.
    states: [A, B, C]
    parents: [Bright, Hard]
    table:
      yes, yes: [0.5, 0.3, 0.2]
      yes, no:  [0.9, 0.08, 0.02]
      no, yes:  [0.05, 0.25, 0.7]
      no, no:   [0.3, 0.4, 0.3]

  SAT:
    about: The student's SAT score is high.
    parents: [Bright]
    table:
      yes: 0.8
      no:  0.05

  Letter:
    about: The professor writes a good letter.
    parents: [Grade]
    table:
      A: 0.9
      B: 0.6
      C: 0.01

targets: [Bright]

scenarios:
  poor-grade: {Grade: C}
  poor-grade-high-sat: {Grade: C, SAT: yes}
