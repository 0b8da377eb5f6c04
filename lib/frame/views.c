/* Making frames, and views of their parts. */
#include "frame/layout.h"

bool climg_frame_alloc(ClimgFrame *frame, ClimgDevice *device, ClimgLayout layout, int width, int height,
                       ClimgDepth depth, GError **error)
{
    if (!climg_given(frame, error))
        return false;
    *frame = (ClimgFrame){0};
    if (!climg_check_layout(layout, error) ||
        !climg_check_enum((int)depth, CLIMG_DEPTH_12U_HIGH, "depth", error) ||
        !climg_check_range(width, 1, CLIMG_MAX_SIDE, "width", error) ||
        !climg_check_range(height, 1, CLIMG_MAX_SIDE, "height", error))
        return false;

    frame->layout = layout;
    guint64 size = 0;
    for (int i = 0; i < climg_stored_plane_count(frame); i++) {
        const ClimgGrid grid = climg_plane_grid(frame, i);
        ClimgImage *plane = &frame->planes[i];
        *plane = (ClimgImage){NULL,
                              size,
                              0,
                              climg_divide_up(width, grid.step[0]),
                              climg_divide_up(height, grid.step[1]),
                              depth,
                              climg_layout_info(frame)->channels[i]};
        const ClimgImage stored = climg_stored_plane(frame, i);
        plane->stride = climg_padded_row_bytes(&stored);
        size += (guint64)plane->stride * plane->height;
    }
    ClimgBuffer *buffer = climg_buffer_new(device, MIN(size, G_MAXSIZE), error);
    for (int i = 0; i < climg_stored_plane_count(frame); i++)
        frame->planes[i].buffer = buffer;
    if (buffer && climg_check_frame(frame, "frame", error))
        return true;
    climg_frame_clear(frame);
    return false;
}

bool climg_scratch_frame(ClimgFrame *frame, const ClimgFrame *like, ClimgLayout layout, int width, int height,
                         ClimgDepth depth, GError **error)
{
    ClimgFrame made;
    if (!climg_frame_alloc(&made, climg_image_device(like->planes), layout, width, height, depth, error))
        return false;
    *frame = *like;
    frame->layout = layout;
    for (gsize i = 0; i < G_N_ELEMENTS(made.planes); i++)
        frame->planes[i] = made.planes[i];
    return true;
}

void climg_frame_clear(ClimgFrame *frame)
{
    if (!frame)
        return;
    climg_image_clear(frame->planes);
    *frame = (ClimgFrame){0};
}

/* `access` is to the frame. Planes that share a buffer are copied under one map. */
static bool copy_planes(const ClimgFrame *frame, ClimgAccess access, void *const *pixels,
                        const gssize *strides, GError **error)
{
    if (!climg_check_frame(frame, "frame", error) || !climg_given(pixels, error) ||
        !climg_given(strides, error))
        return false;
    const int count = climg_stored_plane_count(frame);
    for (int i = 0; i < count; i++) {
        const ClimgImage plane = climg_stored_plane(frame, i);
        if (!climg_given(pixels[i], error) || !climg_check_stride(&plane, "host's pixels", strides[i], error))
            return false;
    }
    for (int i = 0; i < count;) {
        ClimgBuffer *buffer = frame->planes[i].buffer;
        guint8 *bytes = climg_buffer_begin_copy(buffer, access, error);
        if (!bytes)
            return false;
        for (; i < count && frame->planes[i].buffer == buffer; i++) {
            const ClimgImage plane = climg_stored_plane(frame, i);
            climg_copy_mapped_image(&plane, bytes, access, pixels[i], strides[i]);
        }
        climg_buffer_end_copy(buffer);
    }
    return true;
}

bool climg_frame_write(const ClimgFrame *frame, const void *const pixels[4], const gssize strides[4],
                       GError **error)
{
    return copy_planes(frame, CLIMG_ACCESS_WRITE, (void *const *)pixels, strides, error);
}

bool climg_frame_read(const ClimgFrame *frame, void *const pixels[4], const gssize strides[4], GError **error)
{
    return copy_planes(frame, CLIMG_ACCESS_READ, pixels, strides, error);
}

bool climg_frame_crop(const ClimgFrame *frame, ClimgFrame *part, int x, int y, int width, int height,
                      GError **error)
{
    if (!climg_check_frame(frame, "frame", error) || !climg_given(part, error))
        return false;
    ClimgFrame cropped = *frame;
    if (!climg_image_crop(frame->planes, cropped.planes, x, y, width, height, error))
        return false;
    const ClimgGrid chroma = climg_plane_grid(frame, 1);
    const int across = frame->layout == CLIMG_LAYOUT_V210 ? 6 : chroma.step[0],
              down = chroma.step[1] << frame->interlaced;
    if (x % across || y % down)
        return climg_invalid(error,
                             "A view of this frame must start at a multiple of (%d, %d), not at (%d, %d)",
                             across, down, x, y);

    if (frame->layout == CLIMG_LAYOUT_V210) /* a block has 16 bytes, not the 12 of its pixels' view */
        cropped.planes[0].offset += x / 6 * 4;
    for (int i = 1; i < climg_stored_plane_count(frame); i++) {
        const ClimgGrid grid = climg_plane_grid(frame, i);
        const int top = y / grid.step[1];
        if (!climg_image_crop(&frame->planes[i], &cropped.planes[i], x / grid.step[0], top,
                              climg_divide_up(width, grid.step[0]),
                              MIN(climg_divide_up(height, grid.step[1]), frame->planes[i].height - top),
                              error))
            return false;
    }
    *part = cropped;
    return true;
}

bool climg_frame_field(const ClimgFrame *frame, ClimgFrame *field, int parity, GError **error)
{
    if (!climg_check_frame(frame, "frame", error) || !climg_given(field, error) ||
        !climg_check_range(parity, 0, 1, "parity", error))
        return false;
    *field = *frame;
    field->interlaced = false;
    for (int i = 0; i < climg_stored_plane_count(field); i++) {
        ClimgImage *plane = &field->planes[i];
        if (plane->height < 2)
            continue;
        plane->offset += (gssize)parity * plane->stride;
        plane->height = (plane->height + 1 - parity) / 2;
        plane->stride *= plane->height > 1 ? 2 : 1;
    }
    return true;
}

bool climg_for_each_field(const ClimgFrame *src, const ClimgFrame *dst, ClimgFrameWork work, gpointer data,
                          GError **error)
{
    if (!src->interlaced)
        return work(src, dst, data, error);
    ClimgFrame from, to;
    for (int parity = 0; parity < 2; parity++)
        if (!climg_frame_field(src, &from, parity, error) || !climg_frame_field(dst, &to, parity, error) ||
            !work(&from, &to, data, error))
            return false;
    return true;
}

bool climg_frame_component(const ClimgFrame *frame, int component, ClimgImage *plane, int *channel,
                           GError **error)
{
    if (!climg_check_frame(frame, "frame", error) || !climg_given(plane, error) ||
        !climg_given(channel, error))
        return false;
    const ClimgLayoutInfo *info = climg_layout_info(frame);
    if (component < 0 || component > (info->has_alpha ? 3 : 2) || info->places[component] == NO_PLACE ||
        frame->layout == CLIMG_LAYOUT_V210)
        return climg_invalid(error, "The frame has no view of component %d", component);
    *plane = climg_plane_view(frame, info->places[component] / 4);
    *channel = info->places[component] % 4;
    return true;
}
