# What applications rely on: headers, exported names, the application library, the examples and the manual.

# Distributions install PyGObject for their own Python only.
python = find_program('/usr/bin/python3', 'python3')
api_environment = test_environment + {'CLIMG_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}

describers = []
foreach name : ['list-elements', 'print-reference']
  describers += executable(name, f'@name@.c', 'plugin.c', dependencies: gstreamer)
endforeach
slow_scripts = ['examples', 'manual-commands', 'options', 'python']
foreach name : ['demo', 'headers', 'manual', 'names', 'null-arguments'] + slow_scripts
  test(
    name,
    python,
    args: [files('test_@0@.py'.format(name.underscorify())), '-v'],
    env: api_environment,
    depends: [describers, examples, plugin],
    suite: name in slow_scripts ? 'slow' : [],
    timeout: 900,
  )
endforeach
test(
  'python-cuda',
  python,
  args: [files('test_python_cuda.py'), '-v'],
  env: api_environment + {'LD_PRELOAD': cuda_stand_in.full_path()},
  depends: [cuda_stand_in, libclimg],
  suite: 'slow',
  timeout: 900,
)
run_target(
  'generate',
  command: [python, files('generated.py')],
  env: api_environment,
  depends: [describers, plugin],
)

application = executable(
  'test-application',
  'test-application.c',
  dependencies: [element_dependencies, gstreamer_climg, opencl],
  include_directories: '../elements',
  link_with: support,
  export_dynamic: true,
)
test('application', application, env: test_environment, depends: plugin, timeout: 900)
test(
  'application-staging',
  application,
  env: test_environment + {'CLIMG_STAGING': '1'},
  depends: plugin,
  priority: -1,
  suite: 'slow',
  timeout: 900,
)
