/* A climg-set that no element takes gives one warning, and one that arrives gives none. */
#include "support/suite.h"

/* The events enter after the element `entry`. The filters pass their frames through. */
#define ENTRY " identity name=entry "
#define FORK " tee name=t t. ! queue ! "
#define OTHER_BRANCH " ! fakesink t. ! queue ! "

static const struct {
    const char *elements, *fields, *warning;
} cases[] = {
    {ENTRY "! clflip ! queue ! clflip name=a", "target=a"},
    {ENTRY "! clflip name=a ! queue ! clflip", "target=a"},
    {ENTRY "! clflip ! bin.( queue ! clflip name=a ) a.", "target=a"},
    {ENTRY "!" FORK "clflip" OTHER_BRANCH "identity sleep-time=2000 ! clflip name=a", "target=a"},
    {ENTRY "! clflip ! queue ! clflip name=a", "target=b", "\"b\""},
    {ENTRY "!" FORK "clflip" OTHER_BRANCH "clflip", "target=b", "no element"},
    {ENTRY "! clflip ! clflip", "taregt=a", "needs a target"},
    {ENTRY "! clflip ! clflip", "target=5", "needs a target"},
    {ENTRY "! clflip ! queue name=a", "target=a", "not an element of this plugin"},
    {"clflip name=a ! queue !" ENTRY "! clflip ! clflip", "target=a", "never reached"},
    {FORK ENTRY "! clflip" OTHER_BRANCH "clflip name=a", "target=a", "never reached"},
};

static GstPadProbeReturn send_event(GstPad *pad, GstPadProbeInfo *info, gpointer fields)
{
    gst_pad_push_event(
        pad, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_from_string(fields)));
    return GST_PAD_PROBE_OK;
}

GST_START_TEST(a_lost_event_gives_one_warning)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=5 ! video/x-raw,format=GRAY8,width=8,height=8 ! %s ! fakesink",
                     cases[__i__].elements);
    g_autoptr(GstElement) entry = gst_bin_get_by_name(GST_BIN(pipeline), "entry");
    gst_pad_add_probe(entry->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, send_event,
                      g_strconcat("climg-set,video-direction=identity,", cases[__i__].fields, NULL), g_free);
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);

    int warnings = 0;
    for (;; warnings++) {
        g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
            bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS)
            break;
        g_autoptr(GError) warning = NULL;
        fail_unless_equals_int(GST_MESSAGE_TYPE(message), GST_MESSAGE_WARNING);
        gst_message_parse_warning(message, &warning, NULL);
        fail_unless(cases[__i__].warning && strstr(warning->message, cases[__i__].warning), "%s",
                    warning->message);
    }
    gst_element_set_state(pipeline, GST_STATE_NULL);
    fail_unless_equals_int(warnings, cases[__i__].warning != NULL);
}
GST_END_TEST

static Suite *set_targets_suite(void)
{
    Suite *suite = suite_create("set_targets");
    tcase_add_table_test(suite_add_case(suite, "general"), a_lost_event_gives_one_warning, cases);
    return suite;
}

GST_CHECK_MAIN(set_targets)
