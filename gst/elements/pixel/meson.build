names = [
  'arithmetic',
  'color-lut',
  'combine',
  'threshold',
]
plugin_sources += files(
  'combine-caps.c',
  'combine-frames.c',
  'combine-pad.c',
  'combine-pairing.c',
)
