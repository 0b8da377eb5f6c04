climg_sources += files(
  'balance.c',
  'colorize.c',
  'convert-color.c',
  'debayer.c',
  'palettes.c',
  'survey.c',
)
kernel_files += files(
  kernels / 'color/balance.cl',
  kernels / 'color/colorize.cl',
  kernels / 'color/convert-color.cl',
  kernels / 'color/convert-light.cl',
  kernels / 'color/debayer.cl',
  kernels / 'color/percentiles.cl',
  kernels / 'color/white-balance.cl',
  kernels / 'color/yuv-to-rgb-cpu.cl',
)
