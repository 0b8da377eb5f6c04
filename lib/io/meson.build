# The parsers need no device, so that they can be fuzzed alone.
io_sources = files(
  'calibration/camera.c',
  'calibration/cameras.c',
  'calibration/file.c',
  'calibration/intrinsics.c',
  'calibration/keys.c',
  'calibration/models.c',
  'calibration/sizes.c',
  'calibration/spellings.c',
  'calibration/stereo.c',
  'file.c',
  'lazy-library.c',
  'lut-3dl.c',
  'lut-cube.c',
  'lut-file.c',
  'lut-picture.c',
  'map-arrays.c',
  'map-files.c',
  'npy.c',
  'npz.c',
  'numbers.c',
  'pgm.c',
  'png.c',
  'raster.c',
  'text.c',
  'tiff.c',
  'tree-colmap.c',
  'tree-ini.c',
  'tree-npz.c',
  'tree-ost.c',
  'tree-xml.c',
  'tree-yaml.c',
  'tree.c',
)
climg_sources += files('color-lut.c', 'warp-map.c')

io_dependencies = [glib, dependency('yaml-0.1'), dependency('dl'), libm]
# Only their headers: each library is loaded when a file needs it.
foreach name, version : {'libpng': '1.6', 'libtiff-4': '4.5', 'libzip': '1.0'}
  io_dependencies += dependency(name, version: f'>= @version@').partial_dependency(compile_args: true, includes: true)
endforeach

# What the rest of the project may use: lists of numbers, whole files and pictures. None of it is exported.
io_headers = include_directories('include')
climg_io = declare_dependency(
  link_with: static_library(
    'climg-io',
    io_sources,
    dependencies: io_dependencies,
    include_directories: ['..', io_headers, public_headers],
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: io_headers,
)
climg_dependencies += climg_io
