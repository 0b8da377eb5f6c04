names = [
  'bench',
  'test-src',
  'transfer',
]
plugin_sources += files(
  'meter.c',
  'report.c',
  'test-frames.c',
)
