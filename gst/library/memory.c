#include "library/shared/memory.h"
#include <string.h>

GST_DEBUG_CATEGORY_STATIC(memory_debug);
#define GST_CAT_DEFAULT memory_debug

/* OpenCL aligns a buffer to its widest type, long16. */
#define ALIGNMENT_MASK 127

G_DECLARE_FINAL_TYPE(GstClimgAllocator, gst_climg_allocator, GST, CLIMG_ALLOCATOR, GstAllocator)

struct _GstClimgAllocator {
    GstAllocator parent;
    ClimgDevice *device;
};

G_DEFINE_TYPE(GstClimgAllocator, gst_climg_allocator, GST_TYPE_ALLOCATOR)

ClimgBuffer *gst_climg_memory_buffer(GstMemory *memory)
{
    g_return_val_if_fail(memory, NULL);
    return GST_IS_CLIMG_ALLOCATOR(memory->allocator) ? gst_climg_memory_root(memory)->buffer : NULL;
}

ClimgDevice *gst_climg_memory_device(GstMemory *memory)
{
    g_return_val_if_fail(memory, NULL);
    return GST_IS_CLIMG_ALLOCATOR(memory->allocator) ? GST_CLIMG_ALLOCATOR(memory->allocator)->device : NULL;
}

/* GStreamer's calls have no room for an error, so the element that owns the allocator listens for this. */
static void report(GstAllocator *allocator, const GError *error)
{
    GST_ERROR_OBJECT(allocator, "%s", error->message);
    g_signal_emit_by_name(allocator, "failed", error);
}

/* Takes over `buffer`, which is NULL after `error`. */
static GstMemory *wrap(GstAllocator *allocator, ClimgBuffer *buffer, gsize maxsize, gsize offset, gsize size,
                       const GError *error)
{
    if (!buffer) {
        report(allocator, error);
        return NULL;
    }
    GstClimgMemory *self = g_new0(GstClimgMemory, 1);
    self->buffer = buffer;
    gst_memory_init(&self->memory, 0, allocator, NULL, maxsize, ALIGNMENT_MASK, offset, size);
    return &self->memory;
}

static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
    const gsize maxsize = params->prefix + size + params->padding;
    if (params->align > ALIGNMENT_MASK || maxsize == 0)
        return gst_allocator_alloc(NULL, size, params);

    g_autoptr(GError) error = NULL;
    ClimgBuffer *buffer = climg_buffer_new(GST_CLIMG_ALLOCATOR(allocator)->device, maxsize, &error);
    if (buffer && params->flags & (GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED)) {
        void *bytes = climg_buffer_map(buffer, CLIMG_ACCESS_WRITE, &error);
        if (bytes) {
            memset(bytes, 0, maxsize);
            climg_buffer_unmap(buffer);
        } else {
            g_clear_pointer(&buffer, climg_buffer_unref);
        }
    }
    return wrap(allocator, buffer, maxsize, params->prefix, size, error);
}

static void free_memory(GstAllocator *allocator, GstMemory *memory)
{
    GstClimgMemory *self = (GstClimgMemory *)memory;
    g_clear_pointer(&self->buffer, climg_buffer_unref);
    g_free(self);
}

static gpointer map_memory(GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
    GstClimgMemory *root = gst_climg_memory_root(memory);
    const bool writes = info->flags & GST_MAP_WRITE;
    g_autoptr(GError) error = NULL;
    void *bytes = climg_buffer_map(root->buffer, writes ? CLIMG_ACCESS_WRITE : CLIMG_ACCESS_READ, &error);
    if (!bytes) {
        report(memory->allocator, error);
        return NULL;
    }
    g_atomic_int_add(&root->write_maps, writes);
    g_atomic_int_set(&root->was_mapped, true);
    return bytes;
}

static void unmap_memory(GstMemory *memory, GstMapInfo *info)
{
    GstClimgMemory *root = gst_climg_memory_root(memory);
    climg_buffer_unmap(root->buffer);
    if (info->flags & GST_MAP_WRITE)
        g_atomic_int_add(&root->write_maps, -1);
}

static gsize span(const GstMemory *memory, gssize offset, gssize size)
{
    return size == -1 ? (gsize)MAX((gssize)memory->size - offset, 0) : (gsize)size;
}

static GstMemory *copy_memory(GstMemory *memory, gssize offset, gssize size)
{
    const gsize length = span(memory, offset, size);
    if (length == 0)
        return gst_allocator_alloc(NULL, 0, NULL);
    g_autoptr(GError) error = NULL;
    ClimgBuffer *copy =
        climg_buffer_copy(gst_climg_memory_root(memory)->buffer, memory->offset + offset, length, &error);
    return wrap(memory->allocator, copy, length, 0, length, error);
}

static GstMemory *share_memory(GstMemory *memory, gssize offset, gssize size)
{
    GstClimgMemory *view = g_new0(GstClimgMemory, 1);
    gst_memory_init(&view->memory, GST_MEMORY_FLAG_READONLY, memory->allocator,
                    &gst_climg_memory_root(memory)->memory, memory->maxsize, memory->align,
                    memory->offset + offset, span(memory, offset, size));
    return &view->memory;
}

static void finalize(GObject *object)
{
    climg_device_unref(GST_CLIMG_ALLOCATOR(object)->device);
    G_OBJECT_CLASS(gst_climg_allocator_parent_class)->finalize(object);
}

static void gst_climg_allocator_class_init(GstClimgAllocatorClass *klass)
{
    GST_DEBUG_CATEGORY_INIT(memory_debug, "climgmemory", 0, "Memory on OpenCL devices");
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
    GST_ALLOCATOR_CLASS(klass)->free = free_memory;
    g_signal_new("failed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_ERROR);
}

static void gst_climg_allocator_init(GstClimgAllocator *self)
{
    GstAllocator *allocator = GST_ALLOCATOR(self);
    allocator->mem_type = "ClimgMemory";
    allocator->mem_map_full = map_memory;
    allocator->mem_unmap_full = unmap_memory;
    allocator->mem_copy = copy_memory;
    allocator->mem_share = share_memory;
}

GstAllocator *gst_climg_allocator_new(ClimgDevice *device)
{
    g_return_val_if_fail(device, NULL);
    GstClimgAllocator *self = gst_object_ref_sink(g_object_new(gst_climg_allocator_get_type(), NULL));
    self->device = climg_device_ref(device);
    return GST_ALLOCATOR(self);
}
