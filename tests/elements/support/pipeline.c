#include "pipeline.h"
#include "scratch.h"
#include <gst/check/gstcheck.h>

static const GstMessageType complaints = GST_MESSAGE_ERROR | GST_MESSAGE_WARNING;

GstElement *pipeline_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *description = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *expanded = scratch_expand(description);
    g_autoptr(GError) error = NULL;
    GstElement *pipeline = gst_parse_launch_full(expanded, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    fail_unless(pipeline, "%s: %s", expanded, error->message);
    return gst_object_ref_sink(pipeline);
}

/* Leaves out the debug string, which an application does not show. */
static char *complaint_text(GstMessage *message)
{
    g_autoptr(GError) error = NULL;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
        gst_message_parse_error(message, &error, NULL);
    else
        gst_message_parse_warning(message, &error, NULL);
    return g_strdup_printf("%s from %s: %s", GST_MESSAGE_TYPE_NAME(message), GST_MESSAGE_SRC_NAME(message),
                           error->message);
}

GPtrArray *pipeline_finish(GstElement *pipeline)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)gst_structure_free);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    for (;;) {
        g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
            bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ELEMENT | complaints);
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS)
            break;
        fail_if(GST_MESSAGE_TYPE(message) & complaints, "%s", complaint_text(message));
        g_ptr_array_add(reports, gst_structure_copy(gst_message_get_structure(message)));
    }
    gst_element_set_state(pipeline, GST_STATE_NULL);
    return reports;
}

void pipeline_run(GstElement *pipeline)
{
    g_ptr_array_unref(pipeline_finish(pipeline));
}

static void wait_for_preroll(GstElement *pipeline)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    g_autoptr(GstMessage) message =
        gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_ASYNC_DONE | complaints);
    fail_if(GST_MESSAGE_TYPE(message) & complaints, "%s", complaint_text(message));
}

void pipeline_preroll(GstElement *pipeline)
{
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    wait_for_preroll(pipeline);
}

void pipeline_seek(GstElement *pipeline, GstClockTime position)
{
    fail_unless(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, (gint64)position));
    wait_for_preroll(pipeline);
}

void pipeline_watch(GstElement *pipeline, const char *name,
                    void (*callback)(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer data),
                    gpointer data)
{
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), name);
    g_object_set(sink, "signal-handoffs", TRUE, "enable-last-sample", FALSE, NULL);
    g_signal_connect(sink, "handoff", G_CALLBACK(callback), data);
}

char *pop_complaint(GstBus *bus, GstMessageType types)
{
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, types);
    return message ? complaint_text(message) : NULL;
}

void assert_complaint(GstBus *bus, GstMessageType type, const char *word)
{
    g_autofree char *text = pop_complaint(bus, complaints);
    fail_unless(text && g_str_has_prefix(text, gst_message_type_get_name(type)) && strstr(text, word),
                "wanted: %s about \"%s\"; got: %s", gst_message_type_get_name(type), word,
                text ? text : "nothing");
}

void assert_quiet(GstBus *bus)
{
    g_autofree char *text = pop_complaint(bus, complaints);
    fail_if(text, "%s", text);
}

void assert_fails(GstElement *pipeline, const char *word)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GstMessage) message =
        gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    gst_element_set_state(pipeline, GST_STATE_NULL);

    fail_if(GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS, "no error about \"%s\"", word);
    g_autofree char *text = complaint_text(message);
    fail_unless(g_str_has_prefix(GST_MESSAGE_SRC_NAME(message), "cl") && strstr(text, word),
                "wanted: error about \"%s\"; got: %s", word, text);
}

void assert_refused(const char *description, const char *word)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=1 ! "
                     "video/x-raw,width=16,height=16;video/x-bayer,width=16,height=16 ! %s ! fakesink",
                     description);
    assert_fails(pipeline, word);
}
