kernel_files = []
climg_dependencies = [glib, opencl, libm]
public_headers = include_directories('include')

subdir('core')
subdir('io')
subdir('frame')
climg_sources += files('ops/planes.c')
foreach family : [
  'analysis',
  'application',
  'color',
  'compose',
  'filter',
  'geometry',
  'lens',
  'pixel',
  'spectrum',
  'statistics',
  'temporal',
]
  subdir('ops' / family)
endforeach

subdir('python/climg')

# Never static: the plugin and an application must share one list of open devices.
libclimg = shared_library(
  f'climg-@api_version@',
  climg_sources,
  embed.process(kernel_files),
  python_package[0], # so that the package never lags behind the library that it calls
  c_args: ['-DCL_TARGET_OPENCL_VERSION=120', '-DG_LOG_DOMAIN="climg"'],
  dependencies: climg_dependencies,
  include_directories: [public_headers, kernel_headers],
  gnu_symbol_visibility: 'hidden',
  soversion: 1,
  install: true,
)
climg = declare_dependency(link_with: libclimg, include_directories: public_headers, dependencies: glib)
meson.override_dependency(f'climg-@api_version@', climg)

install_subdir('include/climg', install_dir: get_option('includedir') / f'climg-@api_version@')
import('pkgconfig').generate(
  libclimg,
  description: 'Image operations on OpenCL devices',
  requires: glib,
  subdirs: f'climg-@api_version@',
)
