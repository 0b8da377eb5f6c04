plugin_sources += files(
  'blur.c',
  'derivative.c',
  'filter-2d.c',
  'morphology.c',
  'redact-detections.c',
  'redact.c',
  'register.c',
)
plugin_sources += redaction_sources
