#include "rig.h"
#include "pipeline.h"
#include "scratch.h"
#include <gst/check/gstcheck.h>

Rig *rig_new(const char *description, const char *output)
{
    g_autofree char *expanded = scratch_expand(description);
    g_autoptr(GError) error = NULL;
    Rig *rig = g_new0(Rig, 1);
    rig->element = gst_parse_bin_from_description_full(
        expanded, TRUE, NULL, GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS | GST_PARSE_FLAG_FATAL_ERRORS, &error);
    fail_unless(rig->element, "%s: %s", expanded, error->message);
    gst_object_ref_sink(rig->element);

    rig->bus = gst_bus_new();
    gst_element_set_bus(rig->element, rig->bus);
    /* The harness would abort on a failed start without saying why. */
    if (gst_element_set_state(rig->element, GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE)
        assert_quiet(rig->bus);
    rig->harness = gst_harness_new_with_element(rig->element, "sink", "src");
    /* In a live stream a new value waits for its kernel, where these tests expect it at the next frame. */
    gst_harness_set_live(rig->harness, FALSE);
    if (output) {
        g_autofree char *caps = g_strconcat("video/x-raw,", output, NULL);
        gst_harness_set_sink_caps_str(rig->harness, caps);
    }
    return rig;
}

void rig_free(Rig *rig)
{
    gst_harness_teardown(rig->harness);
    gst_bus_set_flushing(rig->bus, TRUE);
    gst_object_unref(rig->bus);
    gst_object_unref(rig->element);
    g_free(rig);
}

void rig_set(Rig *rig, const char *property, const char *value)
{
    g_autofree char *expanded = scratch_expand(value);
    fail_unless(g_object_class_find_property(G_OBJECT_GET_CLASS(rig->element), property), "no %s", property);
    gst_util_set_object_arg(G_OBJECT(rig->element), property, expanded);
}

GstFlowReturn rig_push(Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
    g_autoptr(GstCaps) current = gst_pad_get_current_caps(rig->harness->srcpad);
    if (!current || !gst_caps_is_equal(current, caps))
        gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
    GST_BUFFER_PTS(buffer) = gst_util_uint64_scale(rig->frames++, GST_SECOND, 30);
    /* Tests compare single frames, which the denoiser would mix with those before. */
    if (g_str_equal(G_OBJECT_TYPE_NAME(rig->element), "GstClDenoise"))
        GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
    return gst_harness_push(rig->harness, buffer);
}

GstBuffer *rig_transform(Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
    const GstFlowReturn flow = rig_push(rig, caps, buffer);
    if (flow != GST_FLOW_OK) {
        g_autofree char *complaint = pop_complaint(rig->bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
        g_autofree char *text = gst_caps_to_string(caps);
        ck_abort_msg("%s on %s: %s", gst_flow_get_name(flow), text, complaint ? complaint : "no message");
    }
    GstBuffer *output = gst_harness_pull(rig->harness);
    fail_unless(output, "no frame came out");
    return output;
}

Picture *rig_process_buffer(Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
    g_autoptr(GstBuffer) output = rig_transform(rig, caps, buffer);
    g_autoptr(GstCaps) output_caps = gst_pad_get_current_caps(rig->harness->sinkpad);
    return picture_unpack(output, output_caps);
}

Picture *rig_process(Rig *rig, const Picture *input)
{
    return rig_process_buffer(rig, input->caps, picture_pack(input, NULL));
}

Picture *through(const Picture *input, const char *description, const char *output)
{
    Rig *rig = rig_new(description, output);
    Picture *result = rig_process(rig, input);
    assert_quiet(rig->bus);
    rig_free(rig);
    return result;
}
