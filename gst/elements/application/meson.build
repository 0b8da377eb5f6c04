names = [
  'program',
  'tensor',
]
plugin_sources += files('tensor-caps.c')
