names = [
  'bench',
  'test-src',
  'transfer',
]
plugin_sources += files(
  'limit.c', 'meter.c', 'tracker.c',
  'report.c',
  'test-frames.c',
)
