/* What the plugin knows about our memory and applications do not. Inline, so that it need not be exported. */
#pragma once

#include <climg/climg.h>
#include <gst/climg/memory.h>

typedef struct {
    GstMemory memory;
    ClimgBuffer *buffer;
    /* Atomic, and kept on the root of shared memories. */
    int write_maps;
    int was_mapped;
} GstClimgMemory;

static inline GstClimgMemory *gst_climg_memory_root(GstMemory *memory)
{
    return (GstClimgMemory *)(memory->parent ? memory->parent : memory);
}

/* False for foreign memory: another allocator's or device's, or memory that the host is still writing. */
static inline bool gst_climg_memory_is_usable_on(GstMemory *memory, const ClimgDevice *device)
{
    return gst_climg_memory_device(memory) == device &&
           g_atomic_int_get(&gst_climg_memory_root(memory)->write_maps) == 0;
}

/* Of our memory, for a reader that fetches it to the host without a map. */
static inline void gst_climg_memory_count_as_mapped(GstMemory *memory)
{
    g_atomic_int_set(&gst_climg_memory_root(memory)->was_mapped, true);
}

/* Whether the memory has been mapped since the last call. */
static inline bool gst_climg_memory_take_mapped(GstMemory *memory)
{
    return gst_climg_memory_buffer(memory) &&
           g_atomic_int_compare_and_exchange(&gst_climg_memory_root(memory)->was_mapped, true, false);
}
