climg_sources += files(
  'calibration.c',
  'framing.c',
  'lens-map.c',
  'undistort.c',
  'view.c',
  'virtual-camera.c',
)
kernel_files += files(
  kernels / 'lens/lens-map.cl',
  kernels / 'lens/undistort.cl',
)
