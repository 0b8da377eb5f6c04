# What applications rely on: headers, exported names, the application library, the examples and the manual.

# Distributions install PyGObject for their own Python only.
python = find_program('/usr/bin/python3', 'python3')
api_environment = test_environment + {'CLIMG_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}

describers = []
foreach name : ['list-elements', 'print-reference']
  describers += executable(name, f'@name@.c', 'plugin.c', dependencies: gstreamer)
endforeach
foreach name : ['demo', 'examples', 'headers', 'manual', 'names', 'null_arguments', 'options']
  test(
    name,
    python,
    args: [files(f'test_@name@.py'), '-v'],
    env: api_environment,
    depends: [describers, examples, plugin],
    timeout: 900,
  )
endforeach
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
foreach name, more : {'application': {}, 'application-staging': {'CLIMG_STAGING': '1'}}
  test(name, application, env: test_environment + more, depends: plugin, timeout: 900)
endforeach
