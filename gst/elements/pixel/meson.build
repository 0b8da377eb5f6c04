plugin_sources += files(
  'arithmetic.c',
  'combine-caps.c',
  'combine-frames.c',
  'combine-pad.c',
  'combine-pairing.c',
  'combine.c',
  'lut.c',
  'register.c',
  'threshold.c',
)
