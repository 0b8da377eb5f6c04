climg_sources += files(
  'areas.c',
  'boxes.c',
  'canvas.c',
  'compose.c',
  'layers.c',
)
kernel_files += files(
  kernels / 'compose/background.cl',
  kernels / 'compose/boxes.cl',
  kernels / 'compose/layers.cl',
)
