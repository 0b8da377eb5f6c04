# A kernel takes seconds to build on a cold PoCL cache, so the time limits are there only to end a hang.
test_environment = {
  'CK_DEFAULT_TIMEOUT': '300',
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
}

suites = {}
foreach name : ['base', 'chains', 'conventions', 'filter-frames', 'filter-streams', 'locale', 'no-driver', 'random', 'transfers']
  suites += {name: files(f'elements/test-@name@.c')}
endforeach
programs = {
  'core': executable('test-core', 'lib/test-core.c', dependencies: climg),
  'frames': executable('test-frames', 'lib/test-frames.c', dependencies: [climg, libm]),
  'discovery': executable('test-discovery', 'lib/test-discovery.c', dependencies: [climg, opencl], export_dynamic: true),
}
# These run again on the transfer path of a discrete GPU.
staged = ['chains', 'core', 'filter-streams', 'frames', 'random', 'transfers']
# The quick tier leaves these out, as it does the second runs.
slow = ['churn', 'faults', 'footprint', 'whole-frames']
soak_only = []
filter_tables = []
# Stand-ins that a suite links ahead of the real libraries.
drivers = {}
element_dependencies = [gst_check, dependency('gstreamer-controller-1.0'), dependency('dl'), gstreamer_climg, libm]

foreach family : [
  'analysis',
  'application',
  'color',
  'compose',
  'cuda',
  'filter',
  'geometry',
  'lens',
  'measure',
  'pixel',
  'reliability',
  'statistics',
  'temporal',
]
  subdir('elements' / family)
endforeach

support = static_library(
  'support',
  'elements/support/driver.c',
  'elements/support/filters.c',
  'elements/support/picture.c',
  'elements/support/pipeline.c',
  'elements/support/rig.c',
  'elements/support/scratch.c',
  'elements/support/suite.c',
  filter_tables,
  get_option('b_sanitize') == 'thread' ? 'elements/support/glib-ordering.c' : [],
  get_option('b_sanitize').startswith('address') ? 'elements/support/start-up-leaks.c' : [],
  dependencies: element_dependencies,
  include_directories: 'elements',
)
foreach name, sources : suites
  programs += {
    name: executable(
      f'test-@name@',
      sources,
      c_args: '-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
      dependencies: [drivers.get(name, []), element_dependencies],
      include_directories: 'elements',
      link_with: support,
      export_dynamic: true, # the layer over the driver
    ),
  }
endforeach

foreach name, program : programs
  if name in soak_only
    continue
  endif
  test(
    name,
    program,
    env: test_environment,
    depends: plugin,
    # The longest starts first, and builds the kernels that most others need.
    priority: name == 'filter-frames' ? 1 : 0,
    suite: name in slow ? 'slow' : [],
    timeout: 1800,
  )
  if name in staged
    test(
      f'@name@-staging',
      program,
      env: test_environment + {'CLIMG_STAGING': '1'},
      depends: plugin,
      priority: -1, # side by side, the two runs would each build the same kernels
      suite: 'slow',
      timeout: 900,
    )
  endif
endforeach

executable('with-regions', 'benchmarks/with-regions.c', dependencies: gstreamer)

benchmark(
  'pan-tilt-zoom',
  executable('pan-tilt-zoom', 'benchmarks/pan-tilt-zoom.c', dependencies: [gstreamer_climg, libm]),
  args: ['NV12', '1920', '1080', '1000'],
  env: test_environment,
  depends: plugin,
  timeout: 900,
)

benchmark(
  'proportion',
  executable(
    'proportion',
    'benchmarks/proportion.c',
    dependencies: element_dependencies,
    include_directories: 'elements',
    link_with: support,
    export_dynamic: true,
  ),
  env: test_environment,
  depends: plugin,
  timeout: 3600,
)

subdir('api')
subdir('drivers')
subdir('fuzz')
