/* clupload and cldownload, which make a transfer happen at their place in the pipeline. */
#include "base/filter.h"
#include <gst/climg/memory.h>

static const GstClimgProperty properties[] = {GST_CLIMG_DEVICE, {0}};

static GstFlowReturn prepare_upload(GstBaseTransform *base, GstBuffer *input, GstBuffer **output)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    ClimgFrame frame;
    if (!gst_climg_buffer_check(input, &self->stream.in, &error))
        return gst_climg_post_error(self, error);
    if (gst_buffer_n_memory(input) == 1 &&
        gst_climg_buffer_view(input, &self->stream.in, self->output.device, &frame) &&
        gst_climg_buffer_has_default_layout(input, &self->stream.in)) {
        *output = input;
        return GST_FLOW_OK;
    }
    return GST_CLIMG_FILTER_CLASS->prepare_output_buffer(base, input, output);
}

static GstFlowReturn upload(GstBaseTransform *base, GstBuffer *input, GstBuffer *output)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    ClimgBuffer *frame = gst_climg_memory_buffer(gst_buffer_peek_memory(output, 0));
    if ((input != output && !gst_climg_input_copy(&self->input, input, output, &error)) ||
        !climg_buffer_prefetch(frame, CLIMG_SIDE_DEVICE, &error) ||
        !gst_climg_output_throttle(&self->output, frame, &error))
        return gst_climg_post_error(self, error);
    return GST_FLOW_OK;
}

static void upload_class_init(GstBaseTransformClass *klass)
{
    klass->prepare_output_buffer = prepare_upload;
    klass->transform = upload;
}

static const GstClimgElement uploader = {
    .name = "clupload",
    .type_name = "GstClUpload",
    .title = "OpenCL upload",
    .classification = "Filter/Video",
    .description = "Moves frames to the device now, so that the branches of a tee share one upload",
    .formats = GST_CLIMG_ALL_FORMATS,
    .schema = {sizeof(GstClimgSettings), properties},
    .class_init = upload_class_init,
};

static GstFlowReturn download(GstBaseTransform *base, GstBuffer *buffer)
{
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
        GstMemory *memory = gst_buffer_peek_memory(buffer, i);
        ClimgBuffer *bytes = gst_climg_memory_buffer(memory);
        g_autoptr(GError) error = NULL;
        if (!bytes)
            continue;
        if (!climg_buffer_map(bytes, CLIMG_ACCESS_READ, &error))
            return gst_climg_post_error(base, error);
        climg_buffer_unmap(bytes);
    }
    return GST_FLOW_OK;
}

static bool always(gconstpointer settings, const GstClimgStream *stream)
{
    return true;
}

static void download_class_init(GstBaseTransformClass *klass)
{
    klass->transform_ip = download;
}

static const GstClimgElement downloader = {
    .name = "cldownload",
    .type_name = "GstClDownload",
    .title = "OpenCL download",
    .classification = "Filter/Video",
    .description = "Brings frames to the host now, on this thread",
    .formats = GST_CLIMG_ALL_FORMATS,
    .schema = {sizeof(GstClimgSettings), properties},
    .is_identity = always,
    .class_init = download_class_init,
};

GST_CLIMG_REGISTER(transfer)
{
    return gst_climg_filter_register(plugin, &uploader) && gst_climg_filter_register(plugin, &downloader);
}
