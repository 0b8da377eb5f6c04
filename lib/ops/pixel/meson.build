climg_sources += files(
  'arithmetic.c',
  'color-lut.c',
  'combine.c',
  'composite.c',
  'copy.c',
  'look-up.c',
  'pointwise.c',
  'threshold.c',
)
kernel_files += files(
  kernels / 'pixel/arithmetic.cl',
  kernels / 'pixel/blend-linear.cl',
  kernels / 'pixel/color-lut.cl',
  kernels / 'pixel/composite.cl',
  kernels / 'pixel/copy.cl',
  kernels / 'pixel/look-up.cl',
  kernels / 'pixel/magnitude.cl',
  kernels / 'pixel/masked.cl',
  kernels / 'pixel/otsu.cl',
  kernels / 'pixel/swap-channels.cl',
  kernels / 'pixel/threshold.cl',
  kernels / 'pixel/whole-arithmetic.cl',
)
