#include "picture.h"
#include <gst/check/gstcheck.h>

int picture_components(const Picture *picture)
{
    return (int)GST_VIDEO_INFO_N_COMPONENTS(&picture->info);
}

int picture_width(const Picture *picture, int component)
{
    return GST_VIDEO_INFO_COMP_WIDTH(&picture->info, component);
}

int picture_height(const Picture *picture, int component)
{
    return GST_VIDEO_INFO_COMP_HEIGHT(&picture->info, component);
}

int *picture_at(const Picture *picture, int component, int x, int y)
{
    return &picture->samples[component][y * picture_width(picture, component) + x];
}

const char *picture_media_type(const char *format)
{
    return strspn(format, "rgb") == 4 ? "video/x-bayer" : "video/x-raw";
}

GstCaps *picture_caps(const char *format, int width, int height)
{
    g_autofree char *text = g_strdup_printf("%s,width=%d,height=%d,framerate=30/1,format=%s",
                                            picture_media_type(format), width, height, format);
    return gst_caps_from_string(text);
}

GstVideoInfo picture_info(const GstCaps *caps)
{
    GstVideoInfo info;
    fail_unless(gst_video_info_from_caps(&info, caps));
    const GstStructure *fields = gst_caps_get_structure(caps, 0);
    if (gst_structure_has_name(fields, "video/x-bayer")) {
        const char *format = gst_structure_get_string(fields, "format");
        gst_video_info_set_format(&info, format[4] ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8,
                                  info.width, info.height);
    }
    return info;
}

static Picture *picture_for_caps(GstCaps *caps)
{
    Picture *picture = g_new0(Picture, 1);
    picture->caps = gst_caps_ref(caps);
    picture->info = picture_info(caps);
    for (int c = 0; c < picture_components(picture); c++)
        picture->samples[c] = g_new0(int, (gsize)picture_width(picture, c) * picture_height(picture, c));
    return picture;
}

Picture *picture_new(const char *format, int width, int height)
{
    g_autoptr(GstCaps) caps = picture_caps(format, width, height);
    return picture_for_caps(caps);
}

Picture *picture_noise(const char *format, int width, int height)
{
    Picture *picture = picture_new(format, width, height);
    g_autoptr(GRand) random = g_rand_new_with_seed(width * 31 + height);
    FOR_EACH_SAMPLE (picture, c, x, y)
        *picture_at(picture, c, x, y) = g_rand_int_range(random, 0, 1 << picture->info.finfo->depth[c]);
    return picture;
}

Picture *picture_flat(const char *format, int width, int height, const int *values, int count)
{
    Picture *picture = picture_new(format, width, height);
    fail_unless_equals_int(count, picture_components(picture));
    FOR_EACH_SAMPLE (picture, c, x, y)
        *picture_at(picture, c, x, y) = values[c % count];
    return picture;
}

Picture *picture_rows(const char *format, int height, const int *values, int width)
{
    Picture *picture = picture_new(format, width, height);
    for (int y = 0; y < height; y++)
        memcpy(picture_at(picture, 0, 0, y), values, width * sizeof *values);
    return picture;
}

void picture_free(Picture *picture)
{
    for (int c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++)
        g_free(picture->samples[c]);
    gst_caps_unref(picture->caps);
    g_free(picture);
}

static gssize sample_offset(const GstVideoInfo *info, int c, int x, int y)
{
    /* GStreamer 1.22.0 has the V of P010, P012 and P016 start one byte after U, not two. */
    const bool is_deep_v =
        GST_VIDEO_INFO_N_PLANES(info) == 2 && info->finfo->depth[c] > 8 && c == GST_VIDEO_COMP_V;
    return (gssize)y * GST_VIDEO_INFO_COMP_STRIDE(info, c) +
           (gssize)x * GST_VIDEO_INFO_COMP_PSTRIDE(info, c) +
           (is_deep_v ? 2 : GST_VIDEO_INFO_COMP_POFFSET(info, c));
}

/* Rewrites the strides, offsets and size in `info`, and gives where each plane's share of the buffer ends. */
static void lay_out(GstVideoInfo *info, const Layout *layout, gsize ends[GST_VIDEO_MAX_PLANES])
{
    info->size = 0;
    for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(info); plane++) {
        int components[GST_VIDEO_MAX_COMPONENTS], row = 0;
        gst_video_format_info_component(info->finfo, plane, components);
        for (int i = 0; i < GST_VIDEO_MAX_COMPONENTS && components[i] >= 0; i++)
            row = MAX(row, GST_VIDEO_INFO_COMP_WIDTH(info, components[i]) *
                               GST_VIDEO_INFO_COMP_PSTRIDE(info, components[i]));
        const int stride = row + layout->row_padding;
        const gsize rows = GST_VIDEO_INFO_COMP_HEIGHT(info, components[0]);

        info->stride[plane] = layout->bottom_up ? -stride : stride;
        info->offset[plane] = info->size + layout->plane_gap + (layout->bottom_up ? (rows - 1) * stride : 0);
        info->size += layout->plane_gap + rows * stride;
        ends[plane] = info->size;
    }
}

GstBuffer *picture_pack(const Picture *picture, const Layout *layout)
{
    GstVideoInfo info = picture->info;
    gsize ends[GST_VIDEO_MAX_PLANES] = {0};
    if (layout)
        lay_out(&info, layout, ends);

    fail_unless(info.size > 0);
    guint8 *bytes = g_malloc(info.size);
    memset(bytes, 0xAA, info.size);
    FOR_EACH_SAMPLE (picture, c, x, y) {
        guint8 *to = bytes + info.offset[info.finfo->plane[c]] + sample_offset(&info, c, x, y);
        const int value = *picture_at(picture, c, x, y) << info.finfo->shift[c];
        to[0] = value & 0xFF;
        if (info.finfo->depth[c] > 8)
            to[1] = value >> 8;
    }

    GstBuffer *buffer = gst_buffer_new();
    const guint memories = layout && layout->memory_per_plane ? GST_VIDEO_INFO_N_PLANES(&info) : 1;
    ends[memories - 1] = info.size;
    for (guint i = 0; i < memories; i++)
        gst_buffer_append_memory(buffer, gst_allocator_alloc(NULL, ends[i] - (i ? ends[i - 1] : 0), NULL));
    gst_buffer_fill(buffer, 0, bytes, info.size);
    g_free(bytes);
    if (layout)
        gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(&info),
                                       info.width, info.height, GST_VIDEO_INFO_N_PLANES(&info), info.offset,
                                       info.stride);
    return buffer;
}

Picture *picture_unpack(GstBuffer *buffer, GstCaps *caps)
{
    Picture *picture = picture_for_caps(caps);
    const GstVideoFormatInfo *format = picture->info.finfo;
    GstVideoFrame frame;
    fail_unless(gst_video_frame_map(&frame, &picture->info, buffer, GST_MAP_READ));

    int stray_bits = 0;
    FOR_EACH_SAMPLE (picture, c, x, y) {
        const guint8 *from = (guint8 *)frame.data[format->plane[c]] + sample_offset(&frame.info, c, x, y);
        const int stored = format->depth[c] > 8 ? GST_READ_UINT16_LE(from) : from[0];
        *picture_at(picture, c, x, y) = stored >> format->shift[c];
        stray_bits |= stored & ~(((1 << format->depth[c]) - 1) << format->shift[c]);
    }
    gst_video_frame_unmap(&frame);
    fail_if(stray_bits, "%s has the unused bits 0x%x set", format->name, stray_bits);
    return picture;
}

static bool same_shape(const Picture *a, const Picture *b)
{
    return a->info.finfo == b->info.finfo && a->info.width == b->info.width &&
           a->info.height == b->info.height;
}

bool pictures_equal(const Picture *a, const Picture *b)
{
    if (!same_shape(a, b))
        return false;
    FOR_EACH_SAMPLE (a, c, x, y)
        if (*picture_at(a, c, x, y) != *picture_at(b, c, x, y))
            return false;
    return true;
}

void assert_near(const Picture *got, const Picture *want, int tolerance, const char *what)
{
    fail_unless(same_shape(got, want), "%s: got %s %dx%d, not %s %dx%d", what, got->info.finfo->name,
                got->info.width, got->info.height, want->info.finfo->name, want->info.width,
                want->info.height);
    /* An assertion that passes still writes to a pipe, so there is none for each sample. */
    FOR_EACH_SAMPLE (got, c, x, y) {
        const int actual = *picture_at(got, c, x, y), expected = *picture_at(want, c, x, y);
        if (ABS(actual - expected) > tolerance)
            ck_abort_msg("%s: in %s %dx%d, component %d at (%d, %d) is %d, not %d", what,
                         got->info.finfo->name, got->info.width, got->info.height, c, x, y, actual, expected);
    }
}

void assert_size(const Picture *got, int width, int height)
{
    fail_unless(got->info.width == width && got->info.height == height, "got %dx%d, not %dx%d",
                got->info.width, got->info.height, width, height);
}

void assert_flat(const Picture *got, int tolerance, const int *values, int count)
{
    g_autoptr(Picture) want =
        picture_flat(got->info.finfo->name, got->info.width, got->info.height, values, count);
    assert_near(got, want, tolerance, "a flat picture");
}

void assert_rows(const Picture *got, int tolerance, const int *values, int width)
{
    Picture *want = picture_rows(got->info.finfo->name, got->info.height, values, width);
    assert_near(got, want, tolerance, "equal rows");
    picture_free(want);
}
