name: Kidney stones
about: >-
  Simpson's paradox in 700 real patients. Open surgery did better on small stones and on large
  ones, yet worse overall, because it was given the hard cases. Try observing each Treatment,
  then intervening on it instead: the winner changes. The counts are from Charig and others
  (1986).

nodes:
  Size:
    about: The size of the stone, which guided the choice of treatment.
    states: [small, large]
    table: [357/700, 343/700]

  Treatment:
    about: Open surgery, or removal through a small puncture.
    states: [open, percutaneous]
    parents: [Size]
    table:
      small: [87/357, 270/357]
      large: [263/343, 80/343]

  Success:
    about: The treatment worked.
    parents: [Size, Treatment]
    table:
      small, open:         81/87
      small, percutaneous: 234/270
      large, open:         192/263
      large, percutaneous: 55/80

targets: [Success]

scenarios:
  see-open: {Treatment: open}
  see-percutaneous: {Treatment: percutaneous}
  do-open: [do(Treatment=open)]
  do-percutaneous: [do(Treatment=percutaneous)]
