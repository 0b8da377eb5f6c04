names = [
  'undistort',
]
