climg_sources += files(
  'program.c',
  'tensor-slot.c',
  'tensor.c',
)
kernel_files += files(
  kernels / 'application/program.cl',
  kernels / 'application/tensor-filtered.cl',
  kernels / 'application/tensor.cl',
)
