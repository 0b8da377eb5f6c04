# The analytics library came with GStreamer 1.24, so -Dauto_features=enabled does not ask for it before that.
analytics = dependency('', required: false)
if gstreamer[0].version().version_compare('>= 1.24')
  analytics = dependency('gstreamer-analytics-1.0', required: get_option('analytics'))
endif
regions = declare_dependency(
  compile_args: ['-DHAVE_ANALYTICS=@0@'.format(analytics.found().to_int()), '-DGST_USE_UNSTABLE_API'],
  dependencies: analytics,
  include_directories: '.',
)

subdir('base')

# Each family lists the `names` of its elements. NAME's code is FAMILY/NAME.c, which defines gst_climg_register_NAME.
elements = []
foreach family : [
  'analysis',
  'application',
  'color',
  'compose',
  'filter',
  'geometry',
  'lens',
  'measure',
  'pixel',
  'statistics',
  'temporal',
]
  subdir('elements' / family)
  foreach name : names
    plugin_sources += files(f'elements/@family@/@name@.c')
  endforeach
  elements += names
endforeach

rows = []
foreach name : elements
  rows += 'ELEMENT(@0@)'.format(name.underscorify())
endforeach
configure_file(output: 'element-table.h', configuration: {'FOR_EACH_ELEMENT(ELEMENT)': ' '.join(rows)})

plugin = shared_module(
  'gstclimg',
  'plugin.c',
  plugin_sources,
  c_args: ['-DPACKAGE="@0@"'.format(meson.project_name()), '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [climg, climg_io, shared_video, gstreamer_climg, gstreamer, libm, pango_headers, regions],
  include_directories: '../lib',
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..',
)
