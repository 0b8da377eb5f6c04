#pragma once

#include "library/shared/video.h"

/* `count` frames of a moving pattern in memory from `allocator`, which may be NULL. */
GPtrArray *gst_climg_render_test_frames(const GstClimgVideo *video, GstAllocator *allocator, guint count,
                                        GError **error);
