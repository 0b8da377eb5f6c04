#include "elements/measure/test-frames.h"
#include "base/messages.h"

#define SQUARE_SIDE 32

/* Gradients under a chessboard. Each frame shows it from one row further down. */
static GstBuffer *draw_pattern(const GstVideoInfo *info)
{
    guint8 *pixels = g_try_malloc(info->size);
    for (gint64 y = 0; pixels && y < info->height; y++)
        for (gint64 x = 0; x < info->width; x++) {
            guint8 *rgba = pixels + y * info->stride[0] + 4 * x;
            rgba[0] = (guint8)(255 * x / info->width);
            rgba[1] = (guint8)(255 * y / info->height);
            rgba[2] = (x / SQUARE_SIDE + y / SQUARE_SIDE) % 2 ? 224 : 32;
            rgba[3] = 255;
        }
    return pixels ? gst_buffer_new_wrapped(pixels, info->size) : NULL;
}

static bool render(GstVideoConverter *converter, const GstVideoInfo *window, GstBuffer *pattern,
                   const GstVideoInfo *info, GstBuffer *buffer)
{
    GstVideoFrame from, to;
    if (!gst_video_frame_map(&from, window, pattern, GST_MAP_READ))
        return false;
    const bool mapped =
        gst_video_frame_map(&to, info, buffer, GST_MAP_WRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF);
    if (mapped) {
        gst_video_converter_frame(converter, &from, &to);
        gst_video_frame_unmap(&to);
    }
    gst_video_frame_unmap(&from);
    return mapped;
}

GPtrArray *gst_climg_render_test_frames(const GstClimgVideo *video, GstAllocator *allocator, guint count,
                                        GError **error)
{
    GstVideoInfo whole, window, info = video->info;
    info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    info.fps_n = 0;
    info.fps_d = 1;
    bool ok = gst_video_info_set_format(&whole, GST_VIDEO_FORMAT_RGBA, info.width, info.height + count) &&
              gst_video_info_set_format(&window, GST_VIDEO_FORMAT_RGBA, info.width, info.height);
    g_autoptr(GstBuffer) pattern = ok ? draw_pattern(&whole) : NULL;
    GstVideoConverter *converter = pattern ? gst_video_converter_new(&window, &info, NULL) : NULL;

    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    for (ok = converter; ok && frames->len < count; window.offset[0] += window.stride[0]) {
        GstBuffer *buffer = gst_buffer_new_allocate(allocator, info.size, NULL);
        if (buffer) {
            gst_buffer_memset(buffer, 0, 0, info.size);
            g_ptr_array_add(frames, buffer);
        }
        ok = buffer && render(converter, &window, pattern, &info, buffer);
    }
    g_clear_pointer(&converter, gst_video_converter_free);
    if (ok)
        return g_steal_pointer(&frames);
    g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_DEVICE,
                        "There is not enough memory for the test frames");
    return NULL;
}
