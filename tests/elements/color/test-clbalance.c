#include "support/suite.h"
#include <gst/video/colorbalance.h>

#define EVERYTHING "brightness=-0.1 contrast=1.6 saturation=1.4 hue=-0.35"

/* The stock elements cut the fractions off RGB on its way to YUV and back. */
static const struct {
    const char *format, *ours, *stock;
    int tolerance;
} stock_cases[] = {
    {"NV12", "clbalance " EVERYTHING, "videobalance " EVERYTHING, 1},
    {"NV12", "clbalance gamma=0.6 " EVERYTHING, "videobalance " EVERYTHING " ! gamma gamma=0.6", 2},
    {"I420", "clbalance gamma=2.5", "gamma gamma=2.5", 1},
    {"AYUV,colorimetry=1:4:0:0", "clbalance " EVERYTHING, "videobalance " EVERYTHING, 1},
    {"BGRA", "clbalance contrast=0.8 saturation=0.5", "videobalance contrast=0.8 saturation=0.5", 4},
};

GST_START_TEST(results_are_the_stock_elements)
{
    g_autoptr(Picture) input = picture_noise(stock_cases[__i__].format, 64, 48);
    g_autoptr(Picture) got = through(input, stock_cases[__i__].ours, NULL),
                       want = through(input, stock_cases[__i__].stock, NULL);
    assert_near(got, want, stock_cases[__i__].tolerance, stock_cases[__i__].ours);
}
GST_END_TEST

GST_START_TEST(the_defaults_pass_frames_through)
{
    g_autoptr(Picture) input = picture_noise("NV12", 16, 8);
    g_autoptr(Rig) rig = rig_new("clbalance", NULL);
    g_autoptr(GstBuffer) buffer = picture_pack(input, NULL);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, gst_buffer_ref(buffer));
    fail_unless(output == buffer);
}
GST_END_TEST

GST_START_TEST(new_values_build_no_kernel)
{
    g_autoptr(Picture) input = picture_noise("NV12", 16, 8);
    g_autoptr(Rig) rig = rig_new("clbalance brightness=0.1", NULL);
    picture_free(rig_process(rig, input));
    const guint64 builds = device_counter(CLIMG_COUNTER_KERNEL_BUILDS);
    g_object_set(rig->element, "hue", 0.3, "contrast", 0.0, "gamma", 2.0, NULL);
    picture_free(rig_process(rig, input));
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_KERNEL_BUILDS), builds);
}
GST_END_TEST

static void count_change(GstColorBalance *balance, GstColorBalanceChannel *channel, int value, int *changes)
{
    fail_unless_equals_int(value, -250);
    ++*changes;
}

GST_START_TEST(the_interface_moves_properties_as_videobalances_does)
{
    g_autoptr(GstElement) ours = gst_object_ref_sink(gst_element_factory_make("clbalance", NULL)),
                          stock = gst_object_ref_sink(gst_element_factory_make("videobalance", NULL));
    GstColorBalance *balance = GST_COLOR_BALANCE(ours);
    int changes = 0;
    g_signal_connect(balance, "value-changed", G_CALLBACK(count_change), &changes);
    const GList *own = gst_color_balance_list_channels(balance),
                *theirs = gst_color_balance_list_channels(GST_COLOR_BALANCE(stock));
    for (; own && theirs; own = own->next, theirs = theirs->next) {
        GstColorBalanceChannel *channel = own->data, *model = theirs->data;
        fail_unless_equals_string(channel->label, model->label);
        fail_unless(channel->min_value == model->min_value && channel->max_value == model->max_value);
        fail_unless_equals_int(gst_color_balance_get_value(balance, channel), 0);
        for (int twice = 0; twice < 2; twice++)
            gst_color_balance_set_value(balance, channel, -250);
        gst_color_balance_set_value(GST_COLOR_BALANCE(stock), model, -250);
        fail_unless_equals_int(gst_color_balance_get_value(balance, channel), -250);

        g_autofree char *property = g_ascii_strdown(channel->label, -1);
        double got, want;
        g_object_get(ours, property, &got, NULL);
        g_object_get(stock, property, &want, NULL);
        fail_unless_equals_float(got, want);
    }
    fail_if(own || theirs);
    fail_unless_equals_int(changes, 4);
}
GST_END_TEST

static Suite *clbalance_suite(void)
{
    Suite *suite = suite_create("clbalance");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, results_are_the_stock_elements, stock_cases);
    tcase_add_test(tcase, the_defaults_pass_frames_through);
    tcase_add_test(tcase, new_values_build_no_kernel);
    tcase_add_test(tcase, the_interface_moves_properties_as_videobalances_does);
    return suite;
}

GST_CHECK_MAIN(clbalance)
