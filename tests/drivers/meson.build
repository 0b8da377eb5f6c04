# The tools of ./dev soak drivers.
executable(
  'list-filters',
  'list-filters.c',
  dependencies: element_dependencies,
  include_directories: '../elements',
  link_with: support,
)
executable('private-memory', 'private-memory.c', dependencies: [glib, opencl])
shared_module('record-kernels', 'record-kernels.c', dependencies: [glib, opencl, dependency('dl')], gnu_symbol_visibility: 'default')
