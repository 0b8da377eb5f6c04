/* with-regions COUNT PIPELINE: plays a pipeline whose element "camera" gives 1080p frames, each with that
 * many moving regions of ten types. */
#include <gst/video/video.h>

static GstPadProbeReturn detect(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
    static const char *const types[] = {"person", "car",  "bicycle", "bus",      "truck",
                                        "dog",    "face", "bag",     "umbrella", "traffic light"};
    GstBuffer *frame = info->data = gst_buffer_make_writable(info->data);
    const guint drift = GST_BUFFER_OFFSET(frame) % 100;
    for (guint i = 0; i < GPOINTER_TO_UINT(count); i++)
        gst_buffer_add_video_region_of_interest_meta(frame, types[i % G_N_ELEMENTS(types)],
                                                     i % 10 * 170 + drift, 30 + i / 10 % 10 * 90, 60 + i % 70,
                                                     75 + i % 90);
    return GST_PAD_PROBE_OK;
}

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(GstElement) pipeline =
        argc == 3 ? gst_parse_launch_full(argv[2], NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error) : NULL;
    g_autoptr(GstElement) camera = pipeline ? gst_bin_get_by_name(GST_BIN(pipeline), "camera") : NULL;
    if (camera) {
        const guint count = g_ascii_strtoull(argv[1], NULL, 10);
        gst_pad_add_probe(camera->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, detect, GUINT_TO_POINTER(count),
                          NULL);
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                               GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
        if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
            gst_message_parse_error(end, &error, NULL);
        gst_element_set_state(pipeline, GST_STATE_NULL);
    }
    if (error || !camera)
        g_printerr("%s\n", error ? error->message : "usage: with-regions COUNT PIPELINE");
    return error || !camera;
}
