#pragma once

#include <climg/buffer.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* Makes memory whose bytes are a ClimgBuffer: they stay on the device until something maps them. */
CLIMG_API GstAllocator *gst_climg_allocator_new(ClimgDevice *device);

/* The buffer behind `memory`, whose bytes start at memory->offset, and its device. Both are valid for as long
 * as the memory, and NULL if it is another allocator's. */
CLIMG_API ClimgBuffer *gst_climg_memory_buffer(GstMemory *memory);
CLIMG_API ClimgDevice *gst_climg_memory_device(GstMemory *memory);

G_END_DECLS
