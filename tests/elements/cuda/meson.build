cuda_stand_in = shared_library(
  'cuda',
  'stand-in.c',
  dependencies: [glib, opencl, dependency('dl')],
  include_directories: '../../../lib',
  soversion: 1,
)
suites += {
  'cuda': files('test-cuda.c'),
  'nvidia': files('test-nvidia.c'),
}
drivers += {'cuda': declare_dependency(link_with: cuda_stand_in)}
# videotestsrc's ball through x264enc: 24 frames each at 320x240, 642x362 and 192x144.
test_environment += {'CLIMG_CLIP': meson.current_source_dir() / 'three-sizes.h264'}
