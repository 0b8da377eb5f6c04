filter_tables += files('filters.c')
suites += {
  'clbalance': files('test-clbalance.c'),
  'clcolormap': files('test-clcolormap.c'),
  'clcvtcolor': files('test-clcvtcolor.c'),
  'cldebayer': files('test-cldebayer.c'),
  'cltonemap': files('test-cltonemap.c'),
}
