filter_tables += files('filters.c')
suites += {
  'clborder': files('checks.c', 'test-clborder.c'),
  'clcrop': files('checks.c', 'test-clcrop.c'),
  'clflip': files('checks.c', 'test-clflip.c'),
  'clpyrdown': files('test-clpyrdown.c'),
  'clpyrup': files('checks.c', 'test-clpyrup.c'),
  'clremap': files('test-clremap.c'),
  'clresize': files('checks.c', 'test-clresize.c'),
  'clwarpaffine': files('checks.c', 'test-clwarpaffine.c'),
  'clwarpperspective': files('checks.c', 'test-clwarpperspective.c'),
  'shrinking': files('test-shrinking.c'),
}
