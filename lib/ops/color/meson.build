climg_sources += files(
  'convert-color.c',
)
kernel_files += files(
  kernels / 'color/convert-color.cl',
  kernels / 'color/convert-light.cl',
)
