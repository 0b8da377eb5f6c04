/* Whichever OpenCL call fails, the stream ends with one error, having passed on no wrong frame and leaked
 * nothing, and a new pipeline works. */
#include "endurance.h"
#include "support/driver.h"
#include "support/filters.h"

enum {
    FRAMES = 6 /* enough for frames to be waited for, fetched ahead and recycled */
};

typedef struct {
    GPtrArray *frames; /* the bytes of each, or NULL if they could not be read */
    int errors;        /* from the plugin */
    bool ended;
} Outcome;

static void outcome_clear(Outcome *outcome)
{
    g_ptr_array_unref(outcome->frames);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* To write to a frame that it shares, the sink must have it copied. */
static GstMapFlags sink_access = GST_MAP_READ;

/* As in many elements, a map that fails is no reason to stop. */
static void read_frame(GstElement *sink, GstBuffer *shared, GstPad *pad, gpointer frames)
{
    g_autoptr(GstBuffer) buffer = gst_buffer_copy(shared);
    GstMapInfo map;
    const bool mapped = gst_buffer_map(buffer, &map, sink_access);
    g_ptr_array_add(frames, mapped ? g_bytes_new(map.data, map.size) : NULL);
    if (mapped)
        gst_buffer_unmap(buffer, &map);
}

static GstBusSyncReply note_message(GstBus *bus, GstMessage *message, gpointer data)
{
    Outcome *outcome = data;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR &&
        g_str_has_prefix(GST_MESSAGE_SRC_NAME(message), "cl"))
        g_atomic_int_inc(&outcome->errors);
    return GST_BUS_PASS;
}

/* Plays until the end or the first error. The pipeline is left as it is, still holding its device. */
static GstElement *play(const char *description, Outcome *outcome)
{
    *outcome = (Outcome){g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    GstElement *pipeline = pipeline_new("%s ! fakesink name=sink", description);
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    gst_bus_set_sync_handler(bus, note_message, outcome, NULL);
    pipeline_watch(pipeline, "sink", read_frame, outcome->frames);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GstMessage) message =
        gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    outcome->ended = GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS;
    return pipeline;
}

static void discard(GstElement *pipeline)
{
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(pipeline);
}

/* Whether all the frames came. Those that did must be right. */
static bool compare(const Outcome *got, const Outcome *want, const char *what)
{
    guint right = 0;
    for (guint i = 0; i < got->frames->len; i++) {
        GBytes *frame = got->frames->pdata[i];
        fail_if(frame && !g_bytes_equal(frame, want->frames->pdata[i]), "%s: frame %u is wrong", what, i);
        right += frame != NULL;
    }
    return got->ended && right == FRAMES;
}

/* False if the stream has no such call. */
static bool survives(const char *description, const Outcome *want, DriverCalls kind, guint passes)
{
    g_auto(Outcome) faulty, next;
    /* Memory that has run out stays so. GStreamer would get round one failed map by mapping a copy. */
    driver_plan_fault(kind, passes, kind == DRIVER_ALLOCATIONS ? G_MAXUINT : 1);
    GstElement *pipeline = play(description, &faulty);
    const char *function = driver_end_fault();
    discard(play(description, &next));
    discard(pipeline);

    g_autofree char *what =
        g_strdup_printf("%s, after %u calls of its kind", function ? function : "no fault", passes);
    /* A call that only tidies up can fail unnoticed. */
    const bool complete = compare(&faulty, want, what);
    fail_unless(faulty.errors == 1 || (complete && faulty.errors == 0), "%s: %d errors", what, faulty.errors);
    fail_unless(compare(&next, want, what) && next.errors == 0, "%s: the next pipeline failed", what);
    return function;
}

/* With `keep_device`, kernels are built again only after a fault that spoils the device. */
static void fail_each_call(const char *description, DriverCalls kind, bool keep_device)
{
    g_autoptr(ClimgDevice) kept = NULL;
    g_auto(Outcome) want;
    discard(play(description, &want));
    fail_unless(want.ended && want.frames->len == FRAMES);

    guint passes = 0;
    for (bool reached = true; reached; passes += reached) {
        g_autoptr(ClimgDevice) previous = g_steal_pointer(&kept);
        kept = keep_device ? climg_device_open(NULL, NULL) : NULL;
        reached = survives(description, &want, kind, passes);
        fail_unless(keep_device || driver_usage().objects == 0, "a leak, after %u calls", passes);
    }
    /* A stream that only uploads may find all its work done, and never wait. */
    fail_unless(passes > 0 || (kind == DRIVER_WAITS && g_str_has_suffix(description, "clupload")));
}

static char *stream_through(const char *format, const char *elements)
{
    return g_strdup_printf("videotestsrc num-buffers=%d pattern=smpte75 horizontal-speed=3 ! "
                           "%s,format=%s,width=32,height=16 ! %s",
                           FRAMES, picture_media_type(format), format, elements);
}

GST_START_TEST(each_call_of_a_new_device_fails_in_turn)
{
    g_autofree char *description = stream_through("GRAY8", "clblur");
    fail_each_call(description, __i__, false);
}
GST_END_TEST

static const struct {
    const char *name, *elements;
} other_streams[] = {
    {"foreign-memory", "identity drop-allocation=true ! clblur"},
    {"queue", "clblur ! queue"},
    {"foreign-upload", "identity drop-allocation=true ! clupload"},
    {"upload", "clupload ! identity"},
    {"clstats", "clstats"},
    {"cltensor", "cltensor width=8 height=8"},
    {"clcombine", "tee name=t ! queue ! clc.sink_1  t. ! queue ! clc.sink_0  clcombine name=clc"},
};

static void fail_each_running_call(const char *description)
{
    fail_each_call(description, DRIVER_ALLOCATIONS, false);
    fail_each_call(description, DRIVER_ENQUEUES, true);
    fail_each_call(description, DRIVER_WAITS, true);
}

GST_START_TEST(each_call_of_another_stream_fails_in_turn)
{
    g_autofree char *description = stream_through("GRAY8", other_streams[__i__].elements);
    fail_each_running_call(description);
}
GST_END_TEST

GST_START_TEST(each_call_fails_in_turn_under_a_sink_that_draws)
{
    sink_access = GST_MAP_READWRITE;
    g_autofree char *description = stream_through("GRAY8", "clblur");
    fail_each_running_call(description);
}
GST_END_TEST

GST_START_TEST(each_call_of_a_filter_fails_in_turn)
{
    const Filter *filter = filter_get(__i__);
    g_autofree char *element = g_strdup_printf("%s ! video/x-raw,%s", filter->description,
                                               filter->output ? filter->output : "framerate=30/1");
    g_autofree char *description = stream_through(filter_usual_format(filter), element);
    fail_each_running_call(description);
}
GST_END_TEST

/* A GPU with few registers may allow a kernel a smaller group than the one that it was shaped for. */
GST_START_TEST(small_groups_give_the_same_picture)
{
    g_setenv("CLIMG_GPU_SHAPES", "1", TRUE);
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 1100, 70);
    g_autoptr(Picture) want = through(input, filter->description, filter->output);
    driver_limit_groups(32);
    g_autoptr(Picture) got = through(input, filter->description, filter->output);
    driver_limit_groups(G_MAXSIZE);
    assert_near(got, want, 0, filter->name);
}
GST_END_TEST

GST_START_TEST(a_platform_with_no_devices_says_what_to_install)
{
    driver_plan_fault(DRIVER_DEVICE_LISTS, 0, G_MAXUINT);
    assert_refused("clblur", "Install");
    driver_end_fault();
    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc num-buffers=1 ! clupload ! fakesink");
    pipeline_run(pipeline);
}
GST_END_TEST

/* A driver may do without its cache, or offer no device. Not even root can make a folder inside a file. */
GST_START_TEST(an_unwritable_kernel_cache_is_harmless_or_an_error)
{
    scratch_write("file", "", 0);
    g_autofree char *cache = scratch_expand("$DIR/file/cache");
    g_setenv("POCL_CACHE_DIR", cache, TRUE);
    g_setenv("CUDA_CACHE_PATH", cache, TRUE);
    g_autofree char *description = stream_through("GRAY8", "clblur");
    g_auto(Outcome) outcome;
    discard(play(description, &outcome));
    fail_unless_equals_int(outcome.errors, !outcome.ended);
    fail_unless_equals_int(outcome.frames->len, outcome.ended ? FRAMES : 0);
}
GST_END_TEST

static Suite *faults_suite(void)
{
    Suite *suite = suite_create("faults");
    static const char *const kinds[] = {[DRIVER_ALLOCATIONS] = "allocations",
                                        [DRIVER_BUILDS] = "builds",
                                        [DRIVER_ENQUEUES] = "enqueues",
                                        [DRIVER_WAITS] = "waits"};
    for (int i = 0; i < (int)G_N_ELEMENTS(kinds); i++)
        tcase_add_loop_test(suite_add_deviceless_case(suite, kinds[i]),
                            each_call_of_a_new_device_fails_in_turn, i, i + 1);
    TCase *tcase = suite_add_deviceless_case(suite, "surroundings");
    tcase_add_test(tcase, a_platform_with_no_devices_says_what_to_install);
    tcase_add_test(tcase, an_unwritable_kernel_cache_is_harmless_or_an_error);
    if (!is_soaking())
        return suite;

    /* A case each, so that they can run side by side: a GPU is slow to open the context for each fault. */
    for (int i = 0; i < (int)G_N_ELEMENTS(other_streams); i++)
        tcase_add_loop_test(suite_add_deviceless_case(suite, other_streams[i].name),
                            each_call_of_another_stream_fails_in_turn, i, i + 1);
    tcase_add_test(suite_add_deviceless_case(suite, "drawing"),
                   each_call_fails_in_turn_under_a_sink_that_draws);
    for (int i = 0; filter_name(i); i++) {
        tcase = suite_add_deviceless_case(suite, filter_name(i));
        tcase_add_filter_test(tcase, each_call_of_a_filter_fails_in_turn, i);
        tcase_add_filter_test(tcase, small_groups_give_the_same_picture, i);
    }
    return suite;
}

GST_CHECK_MAIN(faults)
