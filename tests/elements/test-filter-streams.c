/* Every filter follows what happens to a running stream: new caps, seeks and new settings. */
#include "support/filters.h"

/* What the filter gives when its change is made before the first frame. */
static Picture *changed_from_the_start(const Filter *filter, const Picture *input)
{
    g_autofree char *description =
        g_strdup_printf("%s %s=\"%s\"", filter->description, filter->change.property, filter->change.value);
    return through(input, description, filter->output);
}

static void assert_gives(Rig *rig, const Picture *input, const Picture *want, const char *what)
{
    g_autoptr(Picture) got = rig_process(rig, input);
    assert_near(got, want, 0, what);
}

static void send_setting(Rig *rig, const char *target, Setting setting)
{
    g_autofree char *value = scratch_expand(setting.value);
    GstStructure *fields = gst_structure_new("climg-set", "target", G_TYPE_STRING, target, setting.property,
                                             G_TYPE_STRING, value, NULL);
    fail_unless(
        gst_harness_push_event(rig->harness, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, fields)));
}

GST_START_TEST(size_and_format_can_change)
{
    const Filter *filter = filter_get(__i__);
    g_auto(GStrv) formats = filter_formats(filter);
    const char *usual = filter_usual_format(filter);
    const char *other = g_strv_contains((const char *const *)formats, "NV12") ? "NV12" : formats[0];
    Picture *inputs[] = {picture_noise(usual, 32, 18), picture_noise(usual, 71, 45),
                         picture_noise(other, 71, 45), picture_noise(other, 6, 4),
                         picture_noise(usual, 32, 18)};

    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autoptr(Picture) input = inputs[i];
        g_autoptr(Picture) want = through(input, filter->description, filter->output);
        assert_gives(rig, input, want, "after new caps");
        gst_harness_push_upstream_event(rig->harness, gst_event_new_reconfigure());
        assert_gives(rig, input, want, "after a reconfigure event");
    }
    assert_quiet(rig->bus);
}
GST_END_TEST

static Picture *frame_after_seek(GstElement *pipeline, int time)
{
    pipeline_seek(pipeline, time * GST_SECOND);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    g_autoptr(GstSample) sample = NULL;
    g_object_get(sink, "last-sample", &sample, NULL);
    fail_unless_equals_uint64(GST_BUFFER_PTS(gst_sample_get_buffer(sample)), time * GST_SECOND);
    return picture_unpack(gst_sample_get_buffer(sample), gst_sample_get_caps(sample));
}

GST_START_TEST(a_seek_gives_the_frame_sought)
{
    const Filter *filter = filter_get(__i__);
    g_autofree char *source =
        g_strdup_printf("videotestsrc horizontal-speed=1 pattern=smpte75 ! %s,"
                        "format=%s,width=64,height=24,framerate=5/1",
                        picture_media_type(filter_usual_format(filter)), filter_usual_format(filter));
    g_autoptr(GstElement) plain = pipeline_new("%s ! fakesink name=sink", source);
    g_autoptr(GstElement) filtered =
        pipeline_new("%s ! %s ! video/x-raw,%s ! queue max-size-buffers=3 ! fakesink name=sink", source,
                     filter->description, filter->output ? filter->output : "framerate=5/1");
    pipeline_preroll(plain);
    pipeline_preroll(filtered);

    static const int seconds[] = {4, 1, 7, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(seconds); i++) {
        g_autoptr(Picture) input = frame_after_seek(plain, seconds[i]);
        g_autoptr(Picture) got = frame_after_seek(filtered, seconds[i]);
        g_autoptr(Picture) want = through(input, filter->description, filter->output);
        assert_near(got, want, 0, "after a seek");
    }
    gst_element_set_state(plain, GST_STATE_NULL);
    gst_element_set_state(filtered, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST(properties_say_that_they_can_change)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    guint count;
    g_autofree GParamSpec **specs = g_object_class_list_properties(G_OBJECT_GET_CLASS(rig->element), &count);
    for (guint i = 0; i < count; i++) {
        const GParamSpec *spec = specs[i];
        if (!g_str_has_prefix(g_type_name(spec->owner_type), "GstCl"))
            continue;
        const bool live = spec->flags & GST_PARAM_MUTABLE_PLAYING;
        fail_unless(live != g_str_equal(spec->name, "device"), "%s has the wrong mutability", spec->name);
        if (G_IS_PARAM_SPEC_INT(spec) || G_IS_PARAM_SPEC_UINT(spec) || G_IS_PARAM_SPEC_DOUBLE(spec))
            fail_unless(spec->flags & GST_PARAM_CONTROLLABLE, "%s is not controllable", spec->name);
    }
}
GST_END_TEST

GST_START_TEST(a_property_applies_at_the_next_frame)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    g_autoptr(Picture) after = changed_from_the_start(filter, input);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(Picture) before = rig_process(rig, input);
    fail_if(pictures_equal(before, after), "%s changes nothing", filter->change.property);

    rig_set(rig, filter->change.property, filter->change.value);
    assert_gives(rig, input, after, "after the change");
    assert_quiet(rig->bus);
}
GST_END_TEST

GST_START_TEST(an_event_applies_from_exactly_the_next_frame)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    g_autoptr(Picture) after = changed_from_the_start(filter, input);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(Picture) before = rig_process(rig, input);

    send_setting(rig, "another", filter->change);
    g_autoptr(GstBuffer) unread = rig_transform(rig, input->caps, picture_pack(input, NULL));
    send_setting(rig, GST_OBJECT_NAME(rig->element), filter->change);
    assert_gives(rig, input, after, "the frame after the event");
    assert_gives(rig, input, after, "the second frame after the event");

    g_autoptr(Picture) earlier = picture_unpack(unread, before->caps);
    assert_near(earlier, before, 0, "the frame before the event");
    assert_quiet(rig->bus);
}
GST_END_TEST

GST_START_TEST(an_event_for_no_property_is_a_warning)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(Picture) before = rig_process(rig, input);

    send_setting(rig, GST_OBJECT_NAME(rig->element), (Setting){"misspelt", "1"});
    assert_gives(rig, input, before, "after the event");
    assert_complaint(rig->bus, GST_MESSAGE_WARNING, "misspelt");
}
GST_END_TEST

GST_START_TEST(a_mistake_at_the_start_is_an_error)
{
    const Filter *filter = filter_get(__i__);
    g_autofree char *description =
        g_strdup_printf("%s %s=\"%s\"", filter->description, filter->mistake.property, filter->mistake.value);
    assert_refused(description, filter->mistake.property);
}
GST_END_TEST

GST_START_TEST(a_mistake_while_playing_keeps_the_last_good_values)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(Picture) before = rig_process(rig, input);
    g_auto(GValue) good = G_VALUE_INIT;
    g_object_get_property(G_OBJECT(rig->element), filter->mistake.property, &good);

    rig_set(rig, filter->mistake.property, filter->mistake.value);
    assert_gives(rig, input, before, "after the mistake");
    assert_complaint(rig->bus, GST_MESSAGE_WARNING, filter->mistake.property);

    g_autoptr(Picture) larger = picture_noise(filter_usual_format(filter), 48, 30);
    g_autoptr(Picture) from_larger = through(larger, filter->description, filter->output);
    assert_gives(rig, input, before, "a frame later");
    assert_quiet(rig->bus);
    assert_gives(rig, larger, from_larger, "after the mistake and new caps");

    g_autoptr(Picture) after = changed_from_the_start(filter, input);
    g_object_set_property(G_OBJECT(rig->element), filter->mistake.property, &good);
    rig_set(rig, filter->change.property, filter->change.value);
    assert_gives(rig, input, after, "once it is mended");
}
GST_END_TEST

GST_START_TEST(an_unknown_device_is_an_error_that_lists_the_others)
{
    g_autofree char *description = g_strconcat(filter_get(__i__)->description, " device=abacus", NULL);
    g_auto(GStrv) devices = climg_device_list();
    assert_refused(description, "abacus");
    assert_refused(description, devices[0]);
}
GST_END_TEST

static void fill(TCase *tcase, int index)
{
    tcase_add_filter_test(tcase, size_and_format_can_change, index);
    tcase_add_filter_test(tcase, a_seek_gives_the_frame_sought, index);
    tcase_add_filter_test(tcase, properties_say_that_they_can_change, index);
    tcase_add_filter_test(tcase, a_property_applies_at_the_next_frame, index);
    tcase_add_filter_test(tcase, an_event_applies_from_exactly_the_next_frame, index);
    if (!g_str_equal(filter_name(index), "clredact")) /* which stops the stream */
        tcase_add_filter_test(tcase, an_event_for_no_property_is_a_warning, index);
    tcase_add_filter_test(tcase, an_unknown_device_is_an_error_that_lists_the_others, index);
    if (filter_can_be_mistaken(index)) {
        tcase_add_filter_test(tcase, a_mistake_at_the_start_is_an_error, index);
        tcase_add_filter_test(tcase, a_mistake_while_playing_keeps_the_last_good_values, index);
    }
}

static Suite *filter_streams_suite(void)
{
    return suite_for_filters("filter-streams", fill);
}

GST_CHECK_MAIN(filter_streams)
