filter_tables += files('filters.c')
suites += {
  'clblur': files('test-clblur.c'),
  'clfilter2d': files('test-clfilter2d.c'),
  'clmorphology': files('test-clmorphology.c'),
  'clredact': files('test-clredact.c'),
  'clsharpen': files('test-clsharpen.c'),
  'derivatives': files('test-derivatives.c'),
  'regions': files('test-regions.c', '../../../gst/base/regions.c'),
  'set-targets': files('test-set-targets.c'),
}
element_dependencies += regions
