climg_sources += files(
  'camera-motion.c',
  'camera-path.c',
  'deinterlace.c',
  'denoise.c',
  'fit.c',
  'levels.c',
  'sheet.c',
  'smooth.c',
  'stabilize.c',
  'track.c',
)
kernel_files += files(
  kernels / 'temporal/block-motion.cl',
  kernels / 'temporal/cell-corners.cl',
  kernels / 'temporal/deinterlace.cl',
  kernels / 'temporal/denoise.cl',
  kernels / 'temporal/measure-noise.cl',
  kernels / 'temporal/sheet.cl',
  kernels / 'temporal/track.cl',
)
