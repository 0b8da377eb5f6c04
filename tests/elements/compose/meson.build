filter_tables += files('filters.c')
suites += {
  'clcompositor': files('test-clcompositor.c'),
  'cloverlay': files('test-cloverlay.c'),
  'compositor-churn': files('test-compositor-churn.c'),
}
staged += ['clcompositor', 'cloverlay']
slow += ['compositor-churn']
