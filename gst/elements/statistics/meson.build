names = [
  'equalize',
  'stats',
]
