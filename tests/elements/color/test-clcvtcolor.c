#include "support/suite.h"

typedef struct {
    const char *format;
    int samples[4];
} Color;

static const struct {
    const char *description;
    Color from, to;
} conversions[] = {
    {"clcvtcolor", {"NV12,colorimetry=bt709", {63, 102, 240}}, {"BGRA", {255, 0, 0, 255}}},
    {"clcvtcolor", {"NV12,colorimetry=bt601", {81, 90, 240}}, {"BGRA", {255, 0, 0, 255}}},
    {"clcvtcolor", {"P010_10LE,colorimetry=bt2020", {294, 387, 960}}, {"BGRA", {255, 0, 0, 255}}},
    {"clcvtcolor", {"UYVY,colorimetry=bt709", {63, 102, 240}}, {"BGRA", {255, 0, 0, 255}}},
    {"clcvtcolor", {"RGBA", {1, 2, 3, 4}}, {"BGRA", {1, 2, 3, 4}}},
    {"clcvtcolor", {"RGBA", {255, 0, 0, 255}}, {"I420", {81, 90, 240}}},
    {"clcvtcolor", {"RGBA", {255, 0, 0, 255}}, {"I420,colorimetry=bt709", {63, 102, 240}}},
    {"clcvtcolor", {"RGBA", {255, 0, 0, 255}}, {"Y444,colorimetry=bt2020", {74, 97, 240}}},
    {"clcvtcolor", {"RGBA,colorimetry=sRGB", {255, 0, 0, 255}}, {"Y444,colorimetry=bt2020", {114, 96, 185}}},
    {"clcvtcolor", {"RGBA", {255, 0, 0, 255}}, {"YUY2", {81, 90, 240}}},
    {"clcvtcolor", {"RGBA", {255, 0, 0, 255}}, {"GRAY8", {76}}},
    {"clcvtcolor", {"NV12,colorimetry=bt601", {81, 90, 240}}, {"NV12,colorimetry=bt709", {62, 102, 240}}},
    {"clcvtcolor", {"NV12,colorimetry=bt709", {63, 102, 240}}, {"I420", {63, 102, 240}}},
    {"clcvtcolor space=rgb-to-hsv", {"RGBA", {0, 200, 0, 9}}, {"RGBA", {60, 255, 200, 9}}},
    {"clcvtcolor space=hsv-to-rgb", {"RGBA", {120, 255, 200, 9}}, {"RGBA", {0, 0, 200, 9}}},
    {"clcvtcolor space=rgb-to-xyz", {"RGBA", {255, 0, 0, 9}}, {"BGRA", {105, 54, 5, 9}}},
    {"clcvtcolor space=rgb-to-ycrcb", {"RGBA", {200, 0, 0, 9}}, {"BGRA", {60, 228, 94, 9}}},
};

GST_START_TEST(a_color_converts_at_odd_sizes)
{
    static const int sizes[][2] = {{1, 1}, {3, 1}, {5, 3}};
    const Color *from = &conversions[__i__].from, *to = &conversions[__i__].to;
    g_autofree char *output = g_strconcat("format=", to->format, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(Picture) input = picture_new(from->format, sizes[i][0], sizes[i][1]);
        FOR_EACH_SAMPLE (input, c, x, y)
            *picture_at(input, c, x, y) = from->samples[c];
        g_autoptr(Picture) got = through(input, conversions[__i__].description, output);
        assert_size(got, sizes[i][0], sizes[i][1]);
        assert_flat(got, 1, to->samples, picture_components(got));
    }
}
GST_END_TEST

/* The samples of a row go U Y V Y, three to a word. */
static int v210_sample(GstBuffer *buffer, gsize stride, int component, int x, int y)
{
    const gsize index = component == 0 ? 2 * x + 1 : 4 * x + 2 * (component - 1);
    guint32 word;
    fail_unless_equals_int(gst_buffer_extract(buffer, y * stride + index / 3 * 4, &word, 4), 4);
    return (int)(GUINT32_FROM_LE(word) >> index % 3 * 10 & 1023);
}

GST_START_TEST(v210_is_packed_and_unpacked_exactly)
{
    static const int widths[] = {1, 5, 6, 7, 48, 49};
    for (gsize i = 0; i < G_N_ELEMENTS(widths); i++) {
        g_autoptr(Picture) input = picture_noise("I422_10LE", widths[i], 3);
        g_autoptr(Rig) pack = rig_new("clcvtcolor", "format=v210");
        g_autoptr(GstBuffer) packed = rig_transform(pack, input->caps, picture_pack(input, NULL));
        g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pack->harness->sinkpad);
        FOR_EACH_SAMPLE (input, c, x, y)
            fail_unless_equals_int(v210_sample(packed, picture_info(caps).stride[0], c, x, y),
                                   *picture_at(input, c, x, y));

        g_autoptr(Rig) unpack = rig_new("clcvtcolor", "format=I422_10LE");
        g_autoptr(Picture) got = rig_process_buffer(unpack, caps, gst_buffer_copy_deep(packed));
        assert_near(got, input, 0, "back from v210");
    }
}
GST_END_TEST

static void assert_grays(const char *format, const int *want, int count)
{
    static const int lumas[] = {0, 16, 235, 255};
    g_autoptr(Picture) input = picture_flat(format, count, 1, VALUES(0, 128, 128));
    memcpy(input->samples[0], lumas, sizeof lumas);
    g_autoptr(Picture) got = through(input, "clcvtcolor", "format=BGRA");
    FOR_EACH_SAMPLE (got, c, x, y)
        fail_unless_equals_int(*picture_at(got, c, x, y), c < 3 ? want[x] : 255);
}

GST_START_TEST(the_range_comes_from_the_caps)
{
    assert_grays("NV12,colorimetry=1:4:7:1", VALUES(0, 16, 235, 255));
    assert_grays("NV12,colorimetry=bt601", VALUES(0, 0, 255, 255));
}
GST_END_TEST

static const struct {
    const char *description, *format;
    int row[6];
} sitings[] = {
    {"clcvtcolor", "NV12,colorimetry=bt709,chroma-site=mpeg2", {40, 80, 120, 160, 200, 200}},
    {"clcvtcolor", "NV12,colorimetry=bt709,chroma-site=jpeg", {40, 60, 100, 140, 180, 200}},
    {"clcvtcolor", "NV12,chroma-site=mpeg2", {40, 80, 120, 160, 200, 200}},
    {"clcvtcolor interpolation=nearest", "NV12,colorimetry=bt709", {40, 40, 120, 120, 200, 200}},
};

GST_START_TEST(chroma_is_sampled_where_it_is_sited)
{
    g_autoptr(Picture) input = picture_flat(sitings[__i__].format, 6, 2, VALUES(100, 0, 128));
    for (int x = 0; x < 3; x++)
        *picture_at(input, 1, x, 0) = 40 + 80 * x;
    g_autoptr(Picture) got = through(input, sitings[__i__].description, "format=Y444");
    for (int x = 0; x < 6; x++)
        fail_unless_equals_int(*picture_at(got, 1, x, 0), sitings[__i__].row[x]);
}
GST_END_TEST

static void assert_output_colorimetry(const char *format, int height, const char *output,
                                      GstVideoColorMatrix matrix, GstVideoColorRange range)
{
    g_autoptr(Picture) input = picture_new(format, 4, height);
    g_autoptr(Picture) got = through(input, "clcvtcolor", output);
    fail_unless_equals_int(got->info.colorimetry.matrix, matrix);
    fail_unless_equals_int(got->info.colorimetry.range, range);
}

GST_START_TEST(the_output_has_the_usual_colorimetry)
{
    assert_output_colorimetry("RGBA", 576, "format=I420", GST_VIDEO_COLOR_MATRIX_BT601,
                              GST_VIDEO_COLOR_RANGE_16_235);
    assert_output_colorimetry("RGBA", 720, "format=I420", GST_VIDEO_COLOR_MATRIX_BT709,
                              GST_VIDEO_COLOR_RANGE_16_235);
    assert_output_colorimetry("NV12,colorimetry=1:3:5:1", 4, "format=I420", GST_VIDEO_COLOR_MATRIX_BT709,
                              GST_VIDEO_COLOR_RANGE_0_255);
    assert_output_colorimetry("NV12,colorimetry=bt709", 4, "format=BGRA", GST_VIDEO_COLOR_MATRIX_RGB,
                              GST_VIDEO_COLOR_RANGE_0_255);
}
GST_END_TEST

GST_START_TEST(relabel_changes_only_the_tags)
{
    g_autoptr(Picture) input = picture_noise("NV12,colorimetry=bt2020", 8, 8);
    g_autoptr(Picture) got = through(input, "clcvtcolor relabel=true", "format=NV12,colorimetry=bt2100-pq");
    assert_near(got, input, 0, "another transfer function");
}
GST_END_TEST

static bool passes_through(Rig *rig, const Picture *input)
{
    GstBuffer *buffer = picture_pack(input, NULL);
    g_autoptr(GstMemory) memory = gst_buffer_get_memory(buffer, 0);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, buffer);
    return gst_buffer_peek_memory(output, 0) == memory;
}

GST_START_TEST(passes_through_while_there_is_nothing_to_do)
{
    g_autoptr(Picture) yuv = picture_noise("NV12", 8, 8),
                       rgb = picture_flat("RGBA", 8, 8, VALUES(0, 200, 0, 9));
    g_autoptr(Rig) rig = rig_new("clcvtcolor", NULL);
    fail_unless(passes_through(rig, yuv));
    fail_unless(passes_through(rig, rgb));

    rig_set(rig, "space", "rgb-to-hsv");
    g_autoptr(Picture) got = rig_process(rig, rgb);
    assert_flat(got, 0, VALUES(60, 255, 200, 9));
    rig_set(rig, "space", "none");
    fail_unless(passes_through(rig, rgb));
}
GST_END_TEST

static Suite *clcvtcolor_suite(void)
{
    Suite *suite = suite_create("clcvtcolor");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, a_color_converts_at_odd_sizes, conversions);
    tcase_add_test(tcase, v210_is_packed_and_unpacked_exactly);
    tcase_add_test(tcase, the_range_comes_from_the_caps);
    tcase_add_table_test(tcase, chroma_is_sampled_where_it_is_sited, sitings);
    tcase_add_test(tcase, the_output_has_the_usual_colorimetry);
    tcase_add_test(tcase, relabel_changes_only_the_tags);
    tcase_add_test(tcase, passes_through_while_there_is_nothing_to_do);
    return suite;
}

GST_CHECK_MAIN(clcvtcolor)
