climg_sources += files(
  'color.c',
  'cuda.c',
  'kernel.c',
  'layout.c',
  'lens-points.c',
  'light.c',
  'mapping-regions.c',
  'mapping.c',
  'packing.c',
  'plan.c',
  'scene.c',
  'views.c',
)
kernel_files += files(
  kernels / 'frame/pack-pairs.cl',
  kernels / 'frame/scene.cl',
  kernels / 'frame/survey.cl',
  kernels / 'frame/v210.cl',
)
