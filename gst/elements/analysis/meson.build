names = [
  'canny',
  'corners',
  'disparity',
  'mean-shift',
]
