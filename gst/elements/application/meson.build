names = [
  'program',
  'tensor',
]
