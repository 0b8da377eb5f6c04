/* A filter's frames: where they are allocated, and their way to the device and back. */
#include "filter.h"
#include "frame.h"

/* The query may come while the element stops, or after. */
gboolean gst_climg_filter_propose_pool(GstBaseTransform *base, GstQuery *query)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    GST_OBJECT_LOCK(self);
    g_autoptr(GstAllocator) allocator = self->allocator ? gst_object_ref(self->allocator) : NULL;
    GST_OBJECT_UNLOCK(self);
    return allocator && gst_climg_propose_pool(allocator, query);
}

gboolean gst_climg_filter_decide_allocation(GstBaseTransform *base, GstQuery *query)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    return gst_climg_decide_pool(self->allocator, &self->stream.out, query);
}

GstBuffer *gst_climg_filter_usable_input(GstClimgFilter *self, GstBuffer *input, ClimgFrame *frame,
                                         GError **error)
{
    return gst_climg_usable_input(input, &self->stream.in, self->device, &self->import_pool, frame, error);
}

GstFlowReturn gst_climg_filter_pass_plainly(GstClimgFilter *self, GstBuffer *input, GstBuffer **output)
{
    const GstClimgVideo *video = &self->stream.in;
    g_autoptr(GError) error = NULL;
    if (!gst_climg_frame_check(input, video, &error))
        return gst_climg_post_error(self, error);
    if (gst_climg_frame_has_default_layout(input, video)) {
        *output = input;
        return GST_FLOW_OK;
    }

    g_autoptr(GstBuffer) copy = gst_buffer_new_allocate(self->allocator, video->info.size, NULL);
    if (!copy)
        return GST_FLOW_ERROR; /* the allocator has said why */
    if (!gst_climg_frame_import(input, video, copy, &error))
        return gst_climg_post_error(self, error);
    gst_buffer_copy_into(copy, input, GST_BUFFER_COPY_METADATA, 0, -1);
    *output = g_steal_pointer(&copy);
    return GST_FLOW_OK;
}

/* Falls back on the last good values if it has to. */
static bool process(GstClimgFilter *self, GstBuffer *input, const ClimgFrame *src, const ClimgFrame *dst,
                    GError **error)
{
    for (;;) {
        gst_climg_profile_begin_frame(&self->profile);
        const bool ok = gst_climg_filter_process(self, input, src, dst, error);
        gst_climg_profile_end_frame(&self->profile);
        if (ok)
            break;
        if (!gst_climg_filter_revert_settings(self, *error))
            return false;
        g_clear_error(error);
    }
    gst_climg_filter_keep_settings(self);
    return true;
}

GstFlowReturn gst_climg_filter_transform(GstBaseTransform *base, GstBuffer *input, GstBuffer *output)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    ClimgFrame src, dst;
    g_autoptr(GstBuffer) source = gst_climg_filter_usable_input(self, input, &src, &error);
    if (!source)
        return gst_climg_post_error(self, error);
    gst_climg_frame_view(output, &self->stream.out, self->device, &dst);

    if (!process(self, input, &src, &dst, &error) || !gst_climg_submit_output(&self->fences, output, &error))
        return gst_climg_post_error(self, error);
    return GST_FLOW_OK;
}

GstFlowReturn gst_climg_filter_inspect(GstBaseTransform *base, GstBuffer *input)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    ClimgFrame src;
    g_autoptr(GstBuffer) source = gst_climg_filter_usable_input(self, input, &src, &error);
    if (!source || !process(self, input, &src, NULL, &error) ||
        !gst_climg_throttle(&self->fences, src.planes[0].buffer, &error))
        return gst_climg_post_error(self, error);
    return GST_FLOW_OK;
}

void gst_climg_filter_warm_up(GstClimgFilter *self)
{
    if (!self->active || (!self->element->process && !self->element->process_plane))
        return;
    g_autoptr(GstBuffer) input = gst_buffer_new_allocate(self->allocator, self->stream.in.info.size, NULL);
    g_autoptr(GstBuffer) output = gst_buffer_new_allocate(self->allocator, self->stream.out.info.size, NULL);
    ClimgFrame src, dst;
    /* Any failure comes again with the first frame, and is reported then. */
    if (input && output && gst_climg_frame_view(input, &self->stream.in, self->device, &src) &&
        gst_climg_frame_view(output, &self->stream.out, self->device, &dst) &&
        gst_climg_filter_process(self, NULL, &src,
                                 gst_base_transform_is_passthrough(&self->parent) ? NULL : &dst, NULL))
        climg_device_finish(self->device, NULL);
}
