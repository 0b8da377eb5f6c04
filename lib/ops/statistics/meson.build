climg_sources += files(
  'equalize.c',
  'extremes.c',
  'histogram.c',
  'integral.c',
  'measure.c',
)
kernel_files += files(
  kernels / 'statistics/equalize.cl',
  kernels / 'statistics/extremes.cl',
  kernels / 'statistics/histogram.cl',
  kernels / 'statistics/integral.cl',
  kernels / 'statistics/measure.cl',
)
