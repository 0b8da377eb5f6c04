/* No frame is stale or torn, whoever holds it, drops it, repeats it or reuses its memory. */
#include "endurance.h"
#include "numbers.h"
#include <gst/base/gstbasesrc.h>

#define WARP "clwarpaffine angle=30 border=replicate"
#define SLOW "identity sleep-time=500"

typedef enum {
    ALL_ARRIVE,
    SOME_ARRIVE,
} Arrivals;

/* Each route ends in the fakesinks a and b. */
static const struct {
    const char *route;
    Arrivals arrivals;
} routes[] = {
    {"clblur ! queue max-size-buffers=30 ! " SLOW " ! tee name=t ! fakesink name=a async=false "
     "t. ! fakesink name=b async=false"},
    {"tee name=t ! queue ! " SLOW " ! fakesink name=a  t. ! queue ! clblur ! fakesink name=b"},
    {"clblur ! tee name=t ! queue ! " WARP " ! fakesink name=a "
     "t. ! queue max-size-buffers=12 ! " SLOW " ! clpyrdown ! queue max-size-buffers=2 ! fakesink name=b"},
    {"clupload ! tee name=t ! queue ! " SLOW " ! fakesink name=a "
     "t. ! queue ! clblur ! cldownload ! queue ! " WARP " ! fakesink name=b"},
    {"clblur ! tee name=t ! queue leaky=upstream max-size-buffers=2 ! " SLOW " ! " WARP " ! fakesink name=a "
     "t. ! queue leaky=downstream max-size-buffers=2 ! " SLOW " ! fakesink name=b",
     SOME_ARRIVE},
    {"clblur ! tee name=t ! videorate ! video/x-raw,framerate=70/1 ! queue ! " WARP " ! fakesink name=a "
     "t. ! queue ! videorate ! video/x-raw,framerate=11/1 ! queue ! " SLOW " ! fakesink name=b",
     SOME_ARRIVE},
};

static void run_route(int index, GstPadProbeCallback meddle_with_pool, gpointer data)
{
    const int frames = short_or_long(300, 5000);
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc name=source num-buffers=%d ! " NUMBERED_CAPS ",framerate=30/1 ! %s",
                     frames, routes[index].route);
    g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
    if (meddle_with_pool)
        gst_pad_add_probe(GST_BASE_SRC_PAD(source),
                          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL, meddle_with_pool,
                          data, NULL);
    Tally a, b;
    number_frames(pipeline, "source");
    tally_frames(pipeline, "a", &a);
    tally_frames(pipeline, "b", &b);
    pipeline_run(pipeline);

    if (routes[index].arrivals == ALL_ARRIVE)
        fail_unless(a.frames == frames && b.frames == frames && a.gaps == 0 && b.gaps == 0);
    else
        fail_unless(a.frames > 0 && b.frames > 0);
}

GST_START_TEST(numbered_frames_arrive_whole)
{
    run_route(__i__, NULL, NULL);
}
GST_END_TEST

static GstPadProbeReturn allow_two_buffers(GstPad *pad, GstPadProbeInfo *info, gpointer keep_ours)
{
    GstQuery *query = info->data;
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
        return GST_PAD_PROBE_OK;
    g_autoptr(GstBufferPool) pool = NULL;
    guint size;
    gst_query_parse_nth_allocation_pool(query, 0, &pool, &size, NULL, NULL);
    gst_query_set_nth_allocation_pool(query, 0, keep_ours ? pool : NULL, size, 2, 2);
    if (!keep_ours)
        gst_query_remove_nth_allocation_param(query, 0);
    return GST_PAD_PROBE_OK;
}

/* The source writes the next frame into memory that it has only just got back: ours, or its own. */
GST_START_TEST(a_pool_of_two_is_enough)
{
    run_route(0, allow_two_buffers, GINT_TO_POINTER(__i__));
}
GST_END_TEST

static guint checksum_of(GstBuffer *buffer, GstCaps *caps)
{
    if (!gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw")) {
        gpointer data;
        gsize size;
        gst_buffer_extract_dup(buffer, 0, G_MAXSIZE, &data, &size);
        g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
        return g_bytes_hash(bytes);
    }
    g_autoptr(Picture) picture = picture_unpack(buffer, caps);
    guint checksum = 0;
    FOR_EACH_SAMPLE (picture, c, x, y)
        checksum = checksum * 31 + *picture_at(picture, c, x, y);
    return checksum;
}

static void note_checksum(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer checksums)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    const guint checksum = checksum_of(buffer, caps);
    g_array_append_val(checksums, checksum);
}

static GArray *checksums_of(const char *before, const char *filters, const char *after)
{
    GArray *checksums = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GstElement) pipeline =
        pipeline_new("%s ! %s ! %s ! fakesink name=sink", before, filters, after);
    pipeline_watch(pipeline, "sink", note_checksum, checksums);
    pipeline_run(pipeline);
    return checksums;
}

/* The filters undo each other exactly. */
static void assert_filters_change_nothing(const char *before, const char *after)
{
    g_autoptr(GArray) want = checksums_of(before, "capsfilter caps=video/x-raw", after);
    g_autoptr(GArray) got = checksums_of(before,
                                         "clflip video-direction=180 ! queue max-size-buffers=8 ! " SLOW
                                         " ! clflip video-direction=180",
                                         after);
    fail_unless(want->len > 1);
    fail_unless_equals_int(got->len, want->len);
    for (guint i = 0; i < want->len; i++)
        fail_unless(g_array_index(got, guint, i) == g_array_index(want, guint, i), "frame %u differs", i);
}

/* Its height is no multiple of 16, so a decoder pads the frames. */
#define MOVING_SOURCE \
    "videotestsrc num-buffers=90 horizontal-speed=3 ! video/x-raw,format=I420,width=176,height=136"

static const char *const decoders[] = {"avdec_h264", "nvh264dec"};

/* A decoder keeps its reference frames, mapped, while they travel downstream. */
GST_START_TEST(decoded_frames_arrive_whole)
{
    const char *clip = g_getenv("CLIMG_H264_CLIP");
    if (!clip) {
        g_autoptr(GstElement) encode = pipeline_new(
            MOVING_SOURCE " ! x264enc bframes=3 ref=4 b-pyramid=true"
                          " ! video/x-h264,stream-format=byte-stream ! filesink location=$DIR/clip");
        pipeline_run(encode);
    }
    g_autofree char *decode = g_strdup_printf("filesrc location=\"%s\" ! h264parse ! %s",
                                              clip ? clip : "$DIR/clip", decoders[__i__]);
    assert_filters_change_nothing(decode, "identity");
}
GST_END_TEST

/* An encoder holds a frame mapped for each of its threads. Only when lossless does it repeat itself exactly.
 */
GST_START_TEST(encoded_frames_arrive_whole)
{
    assert_filters_change_nothing(MOVING_SOURCE, "x264enc pass=quant quantizer=0 threads=16");
}
GST_END_TEST

static bool is_installed(const char *element)
{
    g_autoptr(GstElementFactory) factory = gst_element_factory_find(element);
    if (!factory)
        g_print("Skipped what needs %s, which is not installed\n", element);
    return factory;
}

static Suite *whole_frames_suite(void)
{
    Suite *suite = suite_create("whole-frames");
    TCase *numbered = suite_add_case(suite, "numbered");
    for (int i = 0; i < (int)G_N_ELEMENTS(routes); i++)
        if (!strstr(routes[i].route, "videorate") || is_installed("videorate"))
            tcase_add_loop_test(numbered, numbered_frames_arrive_whole, i, i + 1);
    tcase_add_loop_test(numbered, a_pool_of_two_is_enough, 0, 2);

    TCase *coded = suite_add_case(suite, "coded");
    const bool can_encode = is_installed("x264enc");
    for (int i = 0; i < (int)G_N_ELEMENTS(decoders); i++)
        if ((can_encode || g_getenv("CLIMG_H264_CLIP")) && is_installed(decoders[i]))
            tcase_add_loop_test(coded, decoded_frames_arrive_whole, i, i + 1);
    if (can_encode)
        tcase_add_test(coded, encoded_frames_arrive_whole);
    return suite;
}

GST_CHECK_MAIN(whole_frames)
