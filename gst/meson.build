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

plugin_sources = files(
  'context.c',
  'control-targets.c',
  'control.c',
  'draft.c',
  'exchange.c',
  'filter-caps.c',
  'filter-frames.c',
  'filter-metas.c',
  'filter-planes.c',
  'filter-settings.c',
  'filter.c',
  'frame.c',
  'messages.c',
  'plugin.c',
  'pool.c',
  'profile.c',
  'regions.c',
  'settings.c',
  'video.c',
)
foreach family : [
  'analysis',
  'application',
  'color',
  'filter',
  'geometry',
  'lens',
  'measure',
  'pixel',
  'statistics',
]
  subdir('elements' / family)
endforeach

plugin = shared_module(
  'gstclimg',
  plugin_sources,
  c_args: ['-DPACKAGE="@0@"'.format(meson.project_name()), '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [climg, climg_io, gstreamer_climg, gstreamer, libm, regions],
  include_directories: '../lib',
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..',
)
