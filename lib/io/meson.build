io_sources = files(
  'calibration-files.c',
  'calibration.c',
  'cube.c',
  'file.c',
  'lazy-library.c',
  'map-files.c',
  'npy.c',
  'numbers.c',
  'pgm.c',
  'png.c',
  'raster.c',
  'tree-ost.c',
  'tree-xml.c',
  'tree-yaml.c',
  'tree.c',
)
io_dependencies = [dependency('yaml-0.1'), dependency('dl'), libm]
# Only its header: the library is loaded when a file needs it.
io_dependencies += dependency('libpng', version: '>= 1.6').partial_dependency(compile_args: true, includes: true)

# The readers are linked in statically, so that none is exported.
climg_io = declare_dependency(
  link_with: static_library(
    'climg-io',
    io_sources,
    dependencies: [climg, io_dependencies],
    include_directories: '..',
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: '..',
)
