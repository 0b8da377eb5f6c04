#include "base/pool.h"
#include "library/shared/memory.h"

/* More than one, so that a consumer that drops every other frame starts no wasted downloads. */
#define READS_IN_A_HABIT 2

typedef struct {
    GstVideoBufferPool parent;
    GstAllocator *allocator;
    bool holds_video;
    int reads_in_a_row; /* atomic */
} GstClimgPool;

typedef GstVideoBufferPoolClass GstClimgPoolClass;

GType gst_climg_pool_get_type(void);
G_DEFINE_TYPE(GstClimgPool, gst_climg_pool, GST_TYPE_VIDEO_BUFFER_POOL)
#define PARENT GST_BUFFER_POOL_CLASS(gst_climg_pool_parent_class)

static GstBufferPoolClass *maker(GstBufferPool *pool)
{
    return ((GstClimgPool *)pool)->holds_video ? PARENT : g_type_class_peek(GST_TYPE_BUFFER_POOL);
}

static GstFlowReturn alloc_buffer(GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
    return maker(pool)->alloc_buffer(pool, buffer, params);
}

static gboolean set_config(GstBufferPool *pool, GstStructure *config)
{
    GstAllocationParams params;
    gst_buffer_pool_config_get_allocator(config, NULL, &params);
    gst_buffer_pool_config_set_allocator(config, ((GstClimgPool *)pool)->allocator, &params);
    return maker(pool)->set_config(pool, config);
}

/* Contents are discarded here, not on release, when a shallow copy of the frame may still be alive. */
static GstFlowReturn acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                    GstBufferPoolAcquireParams *params)
{
    const GstFlowReturn flow = PARENT->acquire_buffer(pool, buffer, params);
    ClimgBuffer *bytes =
        flow == GST_FLOW_OK ? gst_climg_memory_buffer(gst_buffer_peek_memory(*buffer, 0)) : NULL;
    if (bytes)
        climg_buffer_discard(bytes);
    return flow;
}

static void release_buffer(GstBufferPool *pool, GstBuffer *buffer)
{
    int *reads = &((GstClimgPool *)pool)->reads_in_a_row;
    const bool read =
        gst_buffer_n_memory(buffer) && gst_climg_memory_take_mapped(gst_buffer_peek_memory(buffer, 0));
    const int before = g_atomic_int_get(reads);
    g_atomic_int_set(reads, read ? MIN(before + 1, READS_IN_A_HABIT) : 0);
    PARENT->release_buffer(pool, buffer);
}

bool gst_climg_pool_is_read_on_host(GstBufferPool *pool)
{
    return G_TYPE_CHECK_INSTANCE_TYPE(pool, gst_climg_pool_get_type()) &&
           g_atomic_int_get(&((GstClimgPool *)pool)->reads_in_a_row) == READS_IN_A_HABIT;
}

static void finalize(GObject *object)
{
    gst_object_unref(((GstClimgPool *)object)->allocator);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

static void gst_climg_pool_class_init(GstClimgPoolClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GST_BUFFER_POOL_CLASS(klass)->set_config = set_config;
    GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = alloc_buffer;
    GST_BUFFER_POOL_CLASS(klass)->acquire_buffer = acquire_buffer;
    GST_BUFFER_POOL_CLASS(klass)->release_buffer = release_buffer;
}

static void gst_climg_pool_init(GstClimgPool *self)
{
}

GstBufferPool *gst_climg_pool_new(GstAllocator *allocator, GstCaps *caps, guint size, guint min_buffers)
{
    g_autoptr(GstBufferPool) pool = gst_object_ref_sink(g_object_new(gst_climg_pool_get_type(), NULL));
    ((GstClimgPool *)pool)->allocator = gst_object_ref(allocator);
    ((GstClimgPool *)pool)->holds_video =
        gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, size, min_buffers, 0);
    return gst_buffer_pool_set_config(pool, config) ? g_steal_pointer(&pool) : NULL;
}
