# NAME.cl becomes `const ClimgSource climg_NAME_cl`. Each family lists its kernels in lib/ops.
kernels = meson.current_source_dir()
# The host includes the headers that describe kernels' arguments.
kernel_headers = include_directories('.')
embed = generator(
  import('python').find_installation(),
  arguments: ['-S', kernels / 'embed.py', kernels, meson.project_source_root() / 'lib/include', '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
  output: '@PLAINNAME@.c',
  depfile: '@PLAINNAME@.d',
)
