names = [
  'convert-color',
]
