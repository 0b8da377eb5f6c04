/* Each filter's time for an 8K frame and for two strips, beside its time at 1080p. The frames stay on the
 * device. A figure past its bar fails the run. */
#include "support/filters.h"

/* A frame that outgrows the caches costs more for each pixel. */
#define MOST_PER_PIXEL_AT_8K 2.5
/* A strip has a 26th of the pixels, but fills only a corner of each tile. */
#define MOST_FOR_A_STRIP 2.0

#define WARM_UP 8 /* frames, which fill the pool */

/* What stands between cltestsrc, which makes no Bayer frames, and the filter. */
static char *describe_input(const Filter *filter, int width, int height)
{
    const char *format = filter_one_plane_format(filter);
    if (g_str_equal(picture_media_type(format), "video/x-bayer"))
        return g_strdup_printf(
            "video/x-raw,format=GRAY8,width=%d,height=%d ! capssetter join=false replace=true "
            "caps=video/x-bayer,format=%s,width=%d,height=%d,framerate=30/1",
            width, height, format, width, height);
    return g_strdup_printf("video/x-raw,format=%s%s,width=%d,height=%d", format,
                           filter->tags ? filter->tags : "", width, height);
}

static double seconds_a_frame(const Filter *filter, int width, int height, int frames)
{
    if (g_str_equal(filter->name, "clremap")) /* whose output has the size of its map */
        scratch_write_shift_map("first.npy", width, height, 0.25F, -0.5F);
    g_autofree char *input = describe_input(filter, width, height);
    g_autoptr(GstElement) pipeline =
        pipeline_new("cltestsrc memory=device num-buffers=%d ! %s ! %s ! "
                     "video/x-raw,%s ! clbench mode=device warmup=%d interval=0 silent=true ! fakesink",
                     WARM_UP + frames, input, filter->description,
                     filter->output ? filter->output : "framerate=30/1", WARM_UP);
    g_autoptr(GPtrArray) messages = pipeline_finish(pipeline);
    double fps;
    fail_unless(gst_structure_get_double(messages->pdata[messages->len - 1], "fps", &fps));
    return 1 / fps;
}

GST_START_TEST(time_is_in_proportion)
{
    const Filter *filter = filter_get(__i__);
    const int length = filter_longest_strip(filter);
    const double usual = seconds_a_frame(filter, 1920, 1080, 64);
    const double large = seconds_a_frame(filter, 7680, 4320, 8) / 16 / usual;
    const double wide = seconds_a_frame(filter, length, 2, 128) / usual;
    const double tall = seconds_a_frame(filter, 2, length, 128) / usual;
    g_print("%-18s 1080p %8.0f us; 8K %.2fx for each pixel; %dx2 %.2fx; 2x%d %.2fx\n", filter->name,
            1e6 * usual, large, length, wide, length, tall);
    fail_unless(large <= MOST_PER_PIXEL_AT_8K && MAX(wide, tall) <= MOST_FOR_A_STRIP, "a bar is missed");
}
GST_END_TEST

static void fill(TCase *tcase, int index)
{
    tcase_add_filter_test(tcase, time_is_in_proportion, index);
}

static Suite *proportion_suite(void)
{
    return suite_for_filters("proportion", fill);
}

GST_CHECK_MAIN(proportion)
