#include "library/shared/buffer.h"
#include "library/shared/errors.h"
#include <gst/climg/memory.h>
#include <gst/climg/sample.h>

static bool read_caps(GstClimgVideo *video, const GstCaps *caps, GError **error)
{
    if (!caps || !gst_caps_is_fixed(caps) ||
        !gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw"))
        return gst_climg_invalid(error, "The caps are not fixed video/x-raw");

    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    const char *format = gst_structure_get_string(structure, "format");
    g_auto(GStrv) known = g_strsplit(GST_CLIMG_ALL_FORMATS, ", ", -1);
    if (!format || !g_strv_contains((const char *const *)known, format))
        return gst_climg_invalid(error, "The format must be one of %s", GST_CLIMG_ALL_FORMATS);
    return gst_climg_video_from_caps(video, caps, NULL, error);
}

bool gst_climg_sample_frame(GstSample *sample, ClimgFrame *frame, GError **error)
{
    if (!gst_climg_given(sample, error) || !gst_climg_given(frame, error))
        return false;
    GstBuffer *buffer = gst_sample_get_buffer(sample);
    GstClimgVideo video;
    if (!buffer)
        return gst_climg_invalid(error, "The sample has no buffer");
    if (!read_caps(&video, gst_sample_get_caps(sample), error) ||
        !gst_climg_buffer_check(buffer, &video, error))
        return false;

    const ClimgDevice *device = gst_climg_memory_device(gst_buffer_peek_memory(buffer, 0));
    return (device && gst_climg_buffer_view(buffer, &video, device, frame)) ||
           gst_climg_invalid(error, "The frame is not on a device: put clupload before the sink");
}

GstSample *gst_climg_sample_new(ClimgDevice *device, GstCaps *caps, ClimgFrame *frame, GError **error)
{
    GstClimgVideo video;
    if (!gst_climg_given(device, error) || !gst_climg_given(caps, error) || !gst_climg_given(frame, error) ||
        !read_caps(&video, caps, error))
        return NULL;
    g_autoptr(GstAllocator) allocator = gst_climg_allocator_new(device);
    g_autoptr(GstBuffer) buffer = gst_buffer_new_allocate(allocator, video.info.size, NULL);
    if (!buffer) {
        g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_LIMIT,
                    "A frame of %zu bytes is more than %s can allocate", video.info.size,
                    climg_device_name(device));
        return NULL;
    }
    gst_climg_buffer_view(buffer, &video, device, frame);
    return gst_sample_new(buffer, caps, NULL, NULL);
}
