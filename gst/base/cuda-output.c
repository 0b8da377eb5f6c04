#include "base/cuda-output.h"
#include "base/cuda-caps.h"
#include "base/cuda-library.h"
#include "base/messages.h"
#include "base/metas.h"

void gst_climg_cuda_output_clear(GstClimgCudaOutput *output)
{
    if (output->pool)
        gst_buffer_pool_set_active(output->pool, FALSE);
    gst_clear_object(&output->pool);
    gst_clear_caps(&output->caps);
    gst_climg_input_clear(&output->source);
}

void gst_climg_cuda_output_set_caps(GstClimgCudaOutput *output, GstCaps *caps)
{
    gst_climg_cuda_output_clear(output);
    if (gst_climg_caps_have_cuda(caps))
        output->caps = gst_caps_ref(caps);
}

static bool copy_through_host(GstBuffer *to, GstBuffer *from, const GstVideoInfo *info, GError **error)
{
    GstVideoFrame source, target;
    bool copied = false;
    if (gst_video_frame_map(&source, info, from, GST_MAP_READ)) {
        if (gst_video_frame_map(&target, info, to, GST_MAP_WRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
            copied = gst_video_frame_copy(&target, &source);
            gst_video_frame_unmap(&target);
        }
        gst_video_frame_unmap(&source);
    }
    return copied || gst_climg_fail(error, CLIMG_ERROR_DEVICE, "Could not copy a frame into CUDA memory");
}

static bool copy_pixels(GstClimgCudaOutput *output, ClimgDevice *device, GstBuffer *to, GstBuffer *from,
                        GError **error)
{
    ClimgFrame frame;
    g_autoptr(GstBuffer) source = gst_climg_input_take(&output->source, from, device, &frame, error);
    g_autoptr(GError) obstacle = NULL;
    if (!source || gst_climg_cuda_copy(to, &output->source.video, CLIMG_ACCESS_WRITE, &frame, &obstacle))
        return source;
    GST_WARNING("a frame goes to CUDA through the host: %s", obstacle->message);
    return copy_through_host(to, source, &output->source.video.info, error);
}

bool gst_climg_cuda_output_convert(GstClimgCudaOutput *output, GstPad *pad, ClimgDevice *device,
                                   GstBuffer **buffer, GError **error)
{
    if (!output->caps || gst_buffer_get_size(*buffer) == 0 || gst_climg_is_cuda_buffer(*buffer))
        return true;
    if (!output->pool && (!gst_climg_input_set_caps(&output->source, output->caps, device, error) ||
                          !(output->pool = gst_climg_cuda_pool_new(pad, device, output->caps, error))))
        return false;
    g_autoptr(GstBuffer) copy = NULL;
    if (gst_buffer_pool_acquire_buffer(output->pool, &copy, NULL) != GST_FLOW_OK)
        return gst_climg_fail(error, CLIMG_ERROR_DEVICE, "Could not allocate a frame in CUDA memory");
    if (!copy_pixels(output, device, copy, *buffer, error))
        return false;

    const GstClimgVideo *video = &output->source.video;
    gst_buffer_copy_into(copy, *buffer, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    gst_climg_copy_metas(copy, *buffer, &(GstClimgChange){video, video});
    gst_buffer_replace(buffer, copy);
    return true;
}
