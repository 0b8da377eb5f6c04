names = [
  'blur',
  'derivative',
  'filter-2d',
  'morphology',
  'redact',
  'sharpen',
]
plugin_sources += files(
  'redact-detections.c',
  'redact-hold.c',
  'redact-shapes.c',
  'redact-stencil.c',
)
