filter_tables += files('filters.c')
suites += {
  'cldeinterlace': files('test-cldeinterlace.c', 'clips.c'),
  'cldenoise': files('test-cldenoise.c', 'clips.c'),
  'clstabilize': files('test-clstabilize.c', 'clips.c'),
  'history': files('test-history.c', 'clips.c'),
}
