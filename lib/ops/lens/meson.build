climg_sources += files(
  'lens-map.c',
  'undistort.c',
  'view.c',
)
kernel_files += files(
  kernels / 'lens/lens-map.cl',
  kernels / 'lens/undistort.cl',
)
