#include "base/cuda-caps.h"
#include "base/cuda-output.h"
#include "base/device.h"
#include "base/element.h"
#include "base/input.h"
#include "base/values.h"
#include "elements/measure/test-frames.h"
#include <gst/base/gstpushsrc.h>
#include <gst/climg/memory.h>

enum {
    RING_BYTES = 128 << 20, /* among all instances, and more than a GPU's cache */
    FEWEST_FRAMES = 4,
    MOST_FRAMES = 256,
};

enum {
    MEMORY_DEVICE,
    MEMORY_PINNED,
    MEMORY_SYSTEM,
};

typedef struct {
    GstClimgSettings shared;
    int memory;
} Settings;

static const GstClimgEnum memories = {
    "GstClimgTestSrcMemory",
    (const GEnumValue[]){{MEMORY_DEVICE, "Already on the device", "device"},
                         {MEMORY_PINNED, "Pinned, and uploaded every time", "pinned"},
                         {MEMORY_SYSTEM, "Ordinary memory", "system"},
                         {0}}};

static const GstClimgSchema schema = {
    sizeof(Settings),
    (const GstClimgProperty[]){GST_CLIMG_DEVICE,
                               {GST_CLIMG_FIELD(ENUM, Settings, memory, "memory", "Where the frames are"),
                                MEMORY_PINNED, .choices = &memories, .set_before_start = true},
                               {0}}};

typedef struct {
    GstPushSrc parent;
    GstClimgValues values;
    ClimgDevice *device; /* under the object lock; NULL for system memory */
    int memory;
    GstClimgVideo video;
    GPtrArray *ring;
    GstClockTime origin; /* the time of frame 0 at this frame rate */
    guint64 next_frame;
} GstClTestSrc;

typedef GstPushSrcClass GstClTestSrcClass;

static GType gst_climg_test_src_get_type(void);
G_DEFINE_TYPE(GstClTestSrc, gst_climg_test_src, GST_TYPE_PUSH_SRC)
#define PARENT GST_BASE_SRC_CLASS(gst_climg_test_src_parent_class)

static int instances; /* atomic */

static gboolean start(GstBaseSrc *base)
{
    GstClTestSrc *self = (GstClTestSrc *)base;
    g_autoptr(GstClimgSettings) settings = gst_climg_values_start(&self->values);
    self->memory = ((Settings *)settings)->memory;
    self->origin = self->next_frame = 0;
    if (self->memory == MEMORY_SYSTEM)
        return TRUE;
    gst_climg_context_store(GST_ELEMENT(self), &self->device,
                            gst_climg_context_find_device(GST_ELEMENT(self), settings->device));
    return self->device != NULL;
}

static gboolean stop(GstBaseSrc *base)
{
    GstClTestSrc *self = (GstClTestSrc *)base;
    g_clear_pointer(&self->ring, g_ptr_array_unref);
    gst_climg_context_store(GST_ELEMENT(self), &self->device, NULL);
    return TRUE;
}

static GstCaps *get_caps(GstBaseSrc *base, GstCaps *filter)
{
    g_autoptr(ClimgDevice) device =
        gst_climg_context_load(GST_ELEMENT(base), &((GstClTestSrc *)base)->device);
    g_autoptr(GstCaps) plain = gst_climg_raw_caps(GST_CLIMG_ALL_FORMATS);
    if (device || !GST_BASE_SRC_IS_STARTED(base))
        return gst_climg_caps_in_each_memory(base->srcpad, device, plain, filter);
    return filter ? gst_caps_intersect_full(filter, plain, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&plain);
}

static GstCaps *fixate(GstBaseSrc *base, GstCaps *caps)
{
    caps = gst_caps_make_writable(gst_caps_truncate(caps));
    GstStructure *structure = gst_caps_get_structure(caps, 0);
    gst_structure_fixate_field_nearest_int(structure, "width", 1920);
    gst_structure_fixate_field_nearest_int(structure, "height", 1080);
    gst_structure_fixate_field_nearest_fraction(structure, "framerate", 30, 1);
    if (gst_structure_has_field(structure, "pixel-aspect-ratio"))
        gst_structure_fixate_field_nearest_fraction(structure, "pixel-aspect-ratio", 1, 1);
    return PARENT->fixate(base, caps);
}

static GstClockTime time_of(const GstClTestSrc *self, guint64 frame)
{
    const GstVideoInfo *info = &self->video.info;
    return self->origin +
           (info->fps_n ? gst_util_uint64_scale(frame, info->fps_d * GST_SECOND, info->fps_n) : 0);
}

static ClimgBuffer *storage_of(GstBuffer *buffer)
{
    return gst_climg_memory_buffer(gst_buffer_peek_memory(buffer, 0));
}

static bool fill_ring(GstClTestSrc *self, GError **error)
{
    const int total = GST_BASE_SRC(self)->num_buffers;
    const guint count = CLAMP(RING_BYTES / g_atomic_int_get(&instances) / self->video.info.size + 1,
                              FEWEST_FRAMES, MOST_FRAMES);
    g_autoptr(GstAllocator) allocator = self->device ? gst_climg_allocator_new(self->device) : NULL;
    g_clear_pointer(&self->ring, g_ptr_array_unref);
    self->ring = gst_climg_render_test_frames(&self->video, allocator,
                                              total > 0 ? MIN(count, (guint)total) : count, error);
    /* Pinned frames are uploaded too, so that their device memory is there before the clock starts. */
    for (guint i = 0; self->ring && self->device && i < self->ring->len; i++)
        if (!climg_buffer_prefetch(storage_of(self->ring->pdata[i]), CLIMG_SIDE_DEVICE, error))
            return false;
    return self->ring;
}

static bool move_ring_to_cuda(GstClTestSrc *self, GstCaps *caps, GError **error)
{
    GstClimgCudaOutput cuda = {0};
    gst_climg_cuda_output_set_caps(&cuda, caps);
    bool moved = true;
    for (guint i = 0; moved && i < self->ring->len; i++)
        moved = gst_climg_cuda_output_convert(&cuda, GST_BASE_SRC_PAD(self), self->device,
                                              (GstBuffer **)&self->ring->pdata[i], error);
    gst_climg_cuda_output_clear(&cuda);
    return moved;
}

static gboolean set_caps(GstBaseSrc *base, GstCaps *caps)
{
    GstClTestSrc *self = (GstClTestSrc *)base;
    g_autoptr(GError) error = NULL;
    self->origin = time_of(self, self->next_frame);
    self->next_frame = 0;
    if (gst_climg_video_from_caps(&self->video, caps, self->device, &error) && fill_ring(self, &error) &&
        (!gst_climg_caps_have_cuda(caps) || move_ring_to_cuda(self, caps, &error)))
        return TRUE;
    gst_climg_post_error(self, error);
    return FALSE;
}

static gboolean is_seekable(GstBaseSrc *base)
{
    return TRUE;
}

static gboolean do_seek(GstBaseSrc *base, GstSegment *segment)
{
    GstClTestSrc *self = (GstClTestSrc *)base;
    self->origin = segment->time = segment->start;
    self->next_frame = 0;
    return segment->rate > 0;
}

static GstFlowReturn create(GstPushSrc *base, GstBuffer **buffer)
{
    GstClTestSrc *self = (GstClTestSrc *)base;
    const guint64 frame = self->next_frame++;
    if (!self->ring)
        return GST_FLOW_NOT_NEGOTIATED;
    if (time_of(self, frame) >= GST_BASE_SRC(self)->segment.stop)
        return GST_FLOW_EOS;

    /* The copy shares its memory with the ring, so nothing downstream can write to it. */
    *buffer = gst_buffer_copy(self->ring->pdata[frame % self->ring->len]);
    GST_BUFFER_PTS(*buffer) = time_of(self, frame);
    GST_BUFFER_DURATION(*buffer) = time_of(self, frame + 1) - time_of(self, frame);
    GST_BUFFER_OFFSET(*buffer) = frame;
    if (self->memory == MEMORY_PINNED && storage_of(*buffer))
        climg_buffer_evict(storage_of(*buffer));
    return GST_FLOW_OK;
}

static gboolean answer_query(GstBaseSrc *base, GstQuery *query)
{
    return gst_climg_context_answer(GST_ELEMENT(base), &((GstClTestSrc *)base)->device, query) ||
           PARENT->query(base, query);
}

/* No pool is wanted: every frame comes from the ring. */
static gboolean decide_allocation(GstBaseSrc *base, GstQuery *query)
{
    while (gst_query_get_n_allocation_pools(query))
        gst_query_remove_nth_allocation_pool(query, 0);
    return TRUE;
}

static void finalize(GObject *object)
{
    g_atomic_int_add(&instances, -1);
    gst_climg_values_clear(&((GstClTestSrc *)object)->values);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

static void gst_climg_test_src_class_init(GstClTestSrcClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->finalize = finalize;
    gst_climg_values_install(klass, &schema, offsetof(GstClTestSrc, values));

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    GstCaps *caps = gst_climg_raw_caps(GST_CLIMG_ALL_FORMATS);
    gst_element_class_add_pad_template(
        element, gst_climg_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps, GST_TYPE_PAD));
    gst_element_class_set_static_metadata(element, "OpenCL test source", "Source/Video",
                                          "Pushes pre-rendered frames as fast as they are taken",
                                          GST_CLIMG_AUTHORS);

    GstBaseSrcClass *base = GST_BASE_SRC_CLASS(klass);
    base->start = start;
    base->stop = stop;
    base->get_caps = get_caps;
    base->fixate = fixate;
    base->set_caps = set_caps;
    base->is_seekable = is_seekable;
    base->do_seek = do_seek;
    base->query = answer_query;
    base->decide_allocation = decide_allocation;
    klass->create = create;
}

static void gst_climg_test_src_init(GstClTestSrc *self)
{
    g_atomic_int_inc(&instances);
    gst_climg_values_init(&self->values, self, &schema);
    gst_base_src_set_format(GST_BASE_SRC(self), GST_FORMAT_TIME);
}

GST_CLIMG_REGISTER(test_src)
{
    return gst_element_register(plugin, "cltestsrc", GST_RANK_NONE, gst_climg_test_src_get_type());
}
