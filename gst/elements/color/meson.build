names = [
  'balance',
  'colorize',
  'convert-color',
  'debayer',
  'tonemap',
]
