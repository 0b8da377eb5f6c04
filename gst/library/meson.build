# What the application library and the plugin both need. It has no state, so each links its own copy.
gst_headers = include_directories('..', 'include')
shared_video = declare_dependency(
  link_with: static_library(
    'shared-video',
    'shared/bayer.c',
    'shared/buffer.c',
    'shared/video.c',
    dependencies: [climg, gstreamer],
    include_directories: gst_headers,
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: gst_headers,
)

gstreamer_climg_headers = include_directories('include')
gstreamer_climg_sources = files('context.c', 'memory.c', 'remap.c', 'sample.c', 'tensor.c')
install_subdir('include/gst', install_dir: get_option('includedir') / f'climg-@api_version@')
