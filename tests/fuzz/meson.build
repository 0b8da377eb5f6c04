limits = executable(
  'test-file-limits',
  'test-file-limits.c',
  c_args: '-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
  dependencies: [climg, climg_io],
  include_directories: '../../lib',
)
test('file-limits', limits, timeout: 300)

# libFuzzer comes with clang, whichever compiler builds the rest.
clang = find_program('clang', required: false)
pkg_config = find_program('pkg-config', required: false)
sanitizers = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
probe = meson.current_build_dir() / 'probe'
link_nothing = [sanitizers, '-x', 'c', '/dev/null', '-Wl,--unresolved-symbols=ignore-all', '-o', probe]
if not clang.found() or not pkg_config.found() or run_command(clang, link_nothing, check: false).returncode() != 0
  message('The fuzzers need clang with libFuzzer, and are left out')
  subdir_done()
endif

lib = meson.project_source_root() / 'lib'
fuzzer = custom_target(
  input: ['fuzz-readers.c', io_sources],
  output: 'fuzz-readers',
  command: [
    clang,
    ['-std=c11', '-g', '-O1', '-no-pie', sanitizers, '@INPUT@', '-o', '@OUTPUT@'],
    ['-I', lib, '-I', lib / 'include', '-I', lib / 'io/include'],
    run_command(pkg_config, '--cflags', 'libpng', 'libtiff-4', 'libzip', check: true).stdout().split(),
    run_command(pkg_config, '--cflags', '--libs', 'glib-2.0', 'yaml-0.1', check: true).stdout().split(),
  ],
  depends: limits, # which is rebuilt when a reader's header changes
)
run = find_program('env') # a custom target cannot be a test's program
variables = {'G_SLICE': 'always-malloc'}

# Each name has its reader and its seeds.
foreach name, row : {
  'calibration': [
    'calibration',
    ['character.xml', 'gyroflow.json', 'kalibr.yaml', 'long-name.xml', 'opencv.xml', 'opencv.yml', 'ost.ini', 'ros.yaml'],
  ],
  'dialects': ['calibration', ['basalt.json', 'colmap.txt', 'depthai.json', 'kitti.txt', 'pair.npz', 'vins.yaml', 'zed.conf']],
  'lut': ['lut', ['both.cube', 'curves.cube', 'hald.png', 'lustre.3dl', 'panasonic.vlt']],
  'map-text': ['map', ['matrices.yml', 'rows.csv']],
  'npy': ['map', ['maps.npz', 'pairs.npy', 'plane.npy']],
  'numbers': ['numbers', ['list.txt']],
  'pictures': ['map', ['binary.pgm', 'hald.png', 'strips.tif', 'text.pgm']],
}
  seeds = []
  foreach seed : row[1]
    seeds += meson.current_source_dir() / 'seeds' / seed
  endforeach
  arguments = [fuzzer, '--reader=' + row[0], '-seed_inputs=' + ','.join(seeds), '-timeout=20', '-malloc_limit_mb=600']
  test(f'fuzz-@name@', run, args: [arguments, '-seed=1', '-runs=20000'], env: variables, suite: 'fuzz', timeout: 300)
  benchmark(f'fuzz-@name@', run, args: [arguments, '-max_total_time=600'], env: variables, suite: 'fuzz', timeout: 900)
endforeach
