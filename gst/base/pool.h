#pragma once

#include <gst/video/video.h>
#include <stdbool.h>

/* A pool that uses `allocator` whatever its configuration says. It has no maximum, since an encoder may hold
 * any number of frames. */
GstBufferPool *gst_climg_pool_new(GstAllocator *allocator, GstCaps *caps, guint size, guint min_buffers);

/* Whether the latest frames to come back had been read on the host, so that the next is likely to be. False
 * for another pool, or none. */
bool gst_climg_pool_is_read_on_host(GstBufferPool *pool);
