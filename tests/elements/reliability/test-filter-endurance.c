/* Every filter bears what the churn and footprint suites put a few through. */
#include "endurance.h"
#include "footprint.h"
#include "support/filters.h"

/* A filter that goes back and forth between its own value and its changed one. */
typedef struct {
    const Filter *filter;
    Rig *rig;
    GValue original;
    int stop; /* atomic */
} Switch;

static void switch_init(Switch *self, const Filter *filter)
{
    *self = (Switch){filter, rig_new(filter->description, filter->output)};
    g_object_get_property(G_OBJECT(self->rig->element), filter->change.property, &self->original);
}

static void switch_clear(Switch *self)
{
    rig_free(self->rig);
    g_value_unset(&self->original);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Switch, switch_clear)

static void switch_to(Switch *self, bool changed)
{
    const Setting change = self->filter->change;
    if (changed)
        rig_set(self->rig, change.property, change.value);
    else
        g_object_set_property(G_OBJECT(self->rig->element), change.property, &self->original);
}

static gpointer keep_switching(gpointer data)
{
    Switch *self = data;
    for (int turn = 0; !g_atomic_int_get(&self->stop); turn++) {
        switch_to(self, turn % 2);
        g_usleep(100);
    }
    return NULL;
}

GST_START_TEST(settings_from_another_thread_give_one_picture_or_the_other)
{
    g_auto(Switch) toggle;
    switch_init(&toggle, filter_get(__i__));
    g_autoptr(Picture) input = picture_noise(filter_usual_format(toggle.filter), 40, 24);
    g_autoptr(Picture) before = rig_process(toggle.rig, input);
    switch_to(&toggle, true);
    g_autoptr(Picture) after = rig_process(toggle.rig, input);

    GThread *thread = g_thread_new("settings", keep_switching, &toggle);
    for (int changes = 0, changed = true; changes < short_or_long(30, 300);) {
        g_autoptr(Picture) got = rig_process(toggle.rig, input);
        const bool is_after = pictures_equal(got, after);
        fail_unless(is_after || pictures_equal(got, before), "a frame has neither value");
        changes += is_after != changed;
        changed = is_after;
    }
    g_atomic_int_set(&toggle.stop, true);
    g_thread_join(thread);
    assert_quiet(toggle.rig->bus);
}
GST_END_TEST

static void run_frames(Switch *toggle, const Picture *input, int frames)
{
    g_autoptr(GstBuffer) buffer = picture_pack(input, NULL);
    for (int frame = 0; frame < frames; frame++) {
        if (frame % 50 == 0)
            switch_to(toggle, frame % 100);
        g_autoptr(GstBuffer) output = rig_transform(toggle->rig, input->caps, gst_buffer_copy(buffer));
        fail_unless(gst_buffer_extract(output, 0, &(guint8){0}, 1));

        /* The rig would keep all messages and events. */
        assert_quiet(toggle->rig->bus);
        for (GstEvent *event; (event = gst_harness_try_pull_event(toggle->rig->harness)) ||
                              (event = gst_harness_try_pull_upstream_event(toggle->rig->harness));)
            gst_event_unref(event);
    }
}

GST_START_TEST(a_long_stream_with_changes_stays_flat)
{
    g_auto(Switch) toggle;
    switch_init(&toggle, filter_get(__i__));
    g_autoptr(Picture) input = picture_noise(filter_usual_format(toggle.filter), 40, 24);
    run_frames(&toggle, input, 1000);
    const Footprint early = footprint();
    run_frames(&toggle, input, short_or_long(200, 10000));
    assert_flat_between(early, footprint());
}
GST_END_TEST

enum {
    CORNER = 48,
    REACH = 16, /* of any filter that looks only at a pixel's surroundings */
    MOST_BYTES_A_PIXEL = 48,
    MOST_FIXED_BYTES = 8 << 20,
};

static GstBuffer *noise_buffer(gsize size)
{
    guint8 *bytes = g_malloc(size);
    guint32 state = 1;
    for (gsize i = 0; i < size; i++)
        bytes[i] = (state = state * 1664525 + 1013904223) >> 24;
    return gst_buffer_new_wrapped(bytes, size);
}

/* The bottom right of a frame of one plane. */
static Picture *far_corner(GstBuffer *buffer, const GstVideoInfo *info, const char *format)
{
    const int width = MIN(info->width, CORNER), height = MIN(info->height, CORNER);
    gsize offsets[GST_VIDEO_MAX_PLANES] = {(gsize)(info->height - height) * info->stride[0] +
                                           (gsize)(info->width - width) *
                                               GST_VIDEO_INFO_COMP_PSTRIDE(info, 0)};
    int strides[GST_VIDEO_MAX_PLANES] = {info->stride[0]};
    g_autoptr(GstBuffer) view = gst_buffer_copy_region(buffer, GST_BUFFER_COPY_MEMORY, 0, -1);
    gst_buffer_add_video_meta_full(view, 0, GST_VIDEO_INFO_FORMAT(info), width, height, 1, offsets, strides);
    g_autoptr(Picture) blank = picture_new(format, width, height);
    return picture_unpack(view, blank->caps);
}

static void assert_corner_is_right(const Filter *filter, const Picture *input, const Picture *got)
{
    static const char *const not_local[] = {"clcanny",        "clcorners", "cldenoise",
                                            "clequalizehist", "clredact",  NULL};
    if (filter->regions != REGIONS_KEPT || g_strv_contains(not_local, filter->name))
        return;
    g_autoptr(Picture) want = through(input, filter->description, filter->output);
    const int left = input->info.width == CORNER ? REACH : 0, top = input->info.height == CORNER ? REACH : 0;
    FOR_EACH_SAMPLE (want, c, x, y)
        if (x >= left && y >= top && ABS(*picture_at(got, c, x, y) - *picture_at(want, c, x, y)) > 1)
            ck_abort_msg("the far corner is wrong at %d, %d", x, y);
}

static void run_extreme_frame(const Filter *filter, int width, int height)
{
    const char *format = filter_one_plane_format(filter);
    g_autoptr(GstCaps) caps = picture_caps(format, width, height);
    const GstVideoInfo in = picture_info(caps);
    g_autoptr(GstBuffer) input = noise_buffer(in.size);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    const gsize bytes_before = driver_usage().bytes;
    g_autoptr(GstBuffer) output = rig_transform(rig, caps, gst_buffer_copy(input));
    g_autoptr(GstCaps) output_caps = gst_pad_get_current_caps(rig->harness->sinkpad);
    const GstVideoInfo out = picture_info(output_caps);
    g_autoptr(Picture) from = far_corner(input, &in, format), got = far_corner(output, &out, out.finfo->name);

    const gint64 pixels = MAX((gint64)width * height, (gint64)out.width * out.height);
    const gint64 bytes = (gint64)driver_usage().bytes - (gint64)bytes_before;
    g_print("%s at %dx%d: %.1f bytes a pixel\n", filter->name, width, height, (double)bytes / (double)pixels);
    fail_unless(bytes < MOST_BYTES_A_PIXEL * pixels + MOST_FIXED_BYTES);
    assert_corner_is_right(filter, from, got);
    assert_quiet(rig->bus);
}

GST_START_TEST(extreme_frames_work_in_proportionate_memory)
{
    const Filter *filter = filter_get(__i__);
    const int length = filter_longest_strip(filter);
    run_extreme_frame(filter, length, 2);
    run_extreme_frame(filter, 2, length);
    if (is_soaking())
        run_extreme_frame(filter, 7680, 4320);
}
GST_END_TEST

static void fill(TCase *tcase, int index)
{
    tcase_add_filter_test(tcase, settings_from_another_thread_give_one_picture_or_the_other, index);
    tcase_add_filter_test(tcase, a_long_stream_with_changes_stays_flat, index);
    tcase_add_filter_test(tcase, extreme_frames_work_in_proportionate_memory, index);
}

static Suite *filter_endurance_suite(void)
{
    return suite_for_filters("filter-endurance", fill);
}

GST_CHECK_MAIN(filter_endurance)
