names = [
  'border',
  'crop',
  'flip',
  'pyr-down',
  'pyr-up',
  'remap',
  'resize',
  'warp-affine',
  'warp-perspective',
]
