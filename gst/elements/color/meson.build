names = [
  'convert-color',
  'tonemap',
]
