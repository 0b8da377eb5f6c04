names = ['compositor', 'overlay']
plugin_sources += files(
  'compositor-caps.c',
  'compositor-copies.c',
  'compositor-layout.c',
  'compositor-pad.c',
  'overlay-boxes.c',
  'overlay-pictures.c',
)

# Only its headers: it is loaded when the first label is drawn.
pango = dependency('pangocairo', version: '>= 1.44', required: get_option('pango'))
plugin_sources += files(pango.found() ? 'overlay-pango.c' : 'overlay-no-pango.c')
pango_headers = pango.partial_dependency(compile_args: true, includes: true)
