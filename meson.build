project(
  'gst-climg',
  'c',
  version: '1.0.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

api_version = '1.0'
cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    # Tables leave out what is zero, and callbacks do not choose their parameters.
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

libm = cc.find_library('m', required: false)
glib = dependency('glib-2.0', version: '>= 2.68')
opencl = dependency('OpenCL')
gstreamer = []
foreach module : ['gstreamer', 'gstreamer-base', 'gstreamer-video']
  gstreamer += dependency(f'@module@-1.0', version: '>= 1.22')
endforeach

subdir('kernels')
subdir('lib')
subdir('gst/library')

# The plugin links to this, so that the allocator and the context have one type in a process. It is built outside
# gst/, where GStreamer would take it for a broken plugin.
libgstreamer_climg = shared_library(
  f'gstreamer-climg-@api_version@',
  gstreamer_climg_sources,
  dependencies: [climg, gstreamer, shared_video],
  gnu_symbol_visibility: 'hidden',
  soversion: 1,
  install: true,
  install_rpath: '$ORIGIN',
)
gstreamer_climg = declare_dependency(
  link_with: libgstreamer_climg,
  include_directories: gstreamer_climg_headers,
  dependencies: [climg, gstreamer],
)
meson.override_dependency(f'gstreamer-climg-@api_version@', gstreamer_climg)
import('pkgconfig').generate(
  libgstreamer_climg,
  description: 'Sharing OpenCL devices and frames with the climg plugin',
  requires: [libclimg, 'gstreamer-1.0'],
  subdirs: f'climg-@api_version@',
)

subdir('gst')

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', meson.current_build_dir() / 'gst')
meson.add_devenv(devenv)

gst_check = dependency('gstreamer-check-1.0', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if gst_check.found()
  subdir('examples')
  subdir('tests')
endif
