#include "frame/layout.h"

#define P PLACE
#define NONE NO_PLACE

static const ClimgLayoutInfo layouts[] = {
    [CLIMG_LAYOUT_GRAY] = {CLIMG_MODEL_GRAY, {1}, {0, NONE, NONE, NONE}},
    [CLIMG_LAYOUT_RGB] = {CLIMG_MODEL_RGB, {3}, {0, 1, 2, NONE}},
    [CLIMG_LAYOUT_BGR] = {CLIMG_MODEL_RGB, {3}, {2, 1, 0, NONE}},
    [CLIMG_LAYOUT_RGBA] = {CLIMG_MODEL_RGB, {4}, {0, 1, 2, 3}, true},
    [CLIMG_LAYOUT_BGRA] = {CLIMG_MODEL_RGB, {4}, {2, 1, 0, 3}, true},
    [CLIMG_LAYOUT_ARGB] = {CLIMG_MODEL_RGB, {4}, {1, 2, 3, 0}, true},
    [CLIMG_LAYOUT_ABGR] = {CLIMG_MODEL_RGB, {4}, {3, 2, 1, 0}, true},
    [CLIMG_LAYOUT_RGBX] = {CLIMG_MODEL_RGB, {4}, {0, 1, 2, 3}},
    [CLIMG_LAYOUT_BGRX] = {CLIMG_MODEL_RGB, {4}, {2, 1, 0, 3}},
    [CLIMG_LAYOUT_XRGB] = {CLIMG_MODEL_RGB, {4}, {1, 2, 3, 0}},
    [CLIMG_LAYOUT_XBGR] = {CLIMG_MODEL_RGB, {4}, {3, 2, 1, 0}},
    [CLIMG_LAYOUT_NV12] = {CLIMG_MODEL_YUV, {1, 2}, {0, P(1, 0), P(1, 1), NONE}, false, {1, 1}},
    [CLIMG_LAYOUT_NV21] = {CLIMG_MODEL_YUV, {1, 2}, {0, P(1, 1), P(1, 0), NONE}, false, {1, 1}},
    [CLIMG_LAYOUT_I420] = {CLIMG_MODEL_YUV, {1, 1, 1}, {0, P(1, 0), P(2, 0), NONE}, false, {1, 1}},
    [CLIMG_LAYOUT_YV12] = {CLIMG_MODEL_YUV, {1, 1, 1}, {0, P(2, 0), P(1, 0), NONE}, false, {1, 1}},
    [CLIMG_LAYOUT_Y42B] = {CLIMG_MODEL_YUV, {1, 1, 1}, {0, P(1, 0), P(2, 0), NONE}, false, {1, 0}},
    [CLIMG_LAYOUT_Y444] = {CLIMG_MODEL_YUV, {1, 1, 1}, {0, P(1, 0), P(2, 0), NONE}},
    [CLIMG_LAYOUT_YUY2] =
        {CLIMG_MODEL_YUV, {2, 4}, {0, P(1, 1), P(1, 3), NONE}, false, {1, 0}, CLIMG_PACKED_PAIRS},
    [CLIMG_LAYOUT_UYVY] =
        {CLIMG_MODEL_YUV, {2, 4}, {1, P(1, 0), P(1, 2), NONE}, false, {1, 0}, CLIMG_PACKED_PAIRS},
    [CLIMG_LAYOUT_NV16] = {CLIMG_MODEL_YUV, {1, 2}, {0, P(1, 0), P(1, 1), NONE}, false, {1, 0}},
    [CLIMG_LAYOUT_A420] = {CLIMG_MODEL_YUV, {1, 1, 1, 1}, {0, P(1, 0), P(2, 0), P(3, 0)}, true, {1, 1}},
    [CLIMG_LAYOUT_A444] = {CLIMG_MODEL_YUV, {1, 1, 1, 1}, {0, P(1, 0), P(2, 0), P(3, 0)}, true},
    [CLIMG_LAYOUT_AYUV] = {CLIMG_MODEL_YUV, {4}, {1, 2, 3, 0}, true},
    [CLIMG_LAYOUT_GBR] = {CLIMG_MODEL_RGB, {1, 1, 1}, {P(2, 0), 0, P(1, 0), NONE}},
    [CLIMG_LAYOUT_V210] = {CLIMG_MODEL_YUV, {1}, {0, NONE, NONE, NONE}, false, {1, 0}, CLIMG_PACKED_SIXES},
};

bool climg_check_layout(ClimgLayout layout, GError **error)
{
    return climg_check_enum((int)layout, G_N_ELEMENTS(layouts) - 1, "layout", error);
}

const ClimgLayoutInfo *climg_layout_info(const ClimgFrame *frame)
{
    return &layouts[frame->layout];
}

ClimgGrid climg_plane_grid(const ClimgFrame *frame, int plane)
{
    ClimgGrid grid = {{1, 1}};
    for (int axis = 0; axis < 2; axis++)
        if ((plane == 1 || plane == 2) && layouts[frame->layout].chroma_shift[axis]) {
            grid.step[axis] = 2;
            grid.origin[axis] = frame->site & (axis ? CLIMG_SITE_TOP : CLIMG_SITE_LEFT) ? 0 : 0.5;
        }
    return grid;
}

bool climg_is_subsampled(ClimgGrid grid)
{
    return grid.step[0] > 1 || grid.step[1] > 1;
}

int climg_view_count(const ClimgFrame *frame)
{
    int count = 1;
    while (count < 4 && layouts[frame->layout].channels[count])
        count++;
    return count;
}

int climg_stored_plane_count(const ClimgFrame *frame)
{
    return layouts[frame->layout].packing ? 1 : climg_view_count(frame);
}

ClimgImage climg_stored_plane(const ClimgFrame *frame, int plane)
{
    const ClimgPacking packing = layouts[frame->layout].packing;
    ClimgImage stored = frame->planes[plane];
    if (packing) {
        stored.width =
            climg_divide_up(CLAMP(stored.width, 0, CLIMG_MAX_SIDE), packing == CLIMG_PACKED_PAIRS ? 2 : 6);
        stored.depth = packing == CLIMG_PACKED_PAIRS ? stored.depth : CLIMG_DEPTH_32S;
        stored.channels = 4;
    }
    return stored;
}

ClimgImage climg_plane_view(const ClimgFrame *frame, int plane)
{
    return plane > 0 && layouts[frame->layout].packing ? climg_stored_plane(frame, 0) : frame->planes[plane];
}

static bool check_plane(const ClimgFrame *frame, int plane, const char *role, GError **error)
{
    const ClimgImage *first = &frame->planes[0], view = climg_plane_view(frame, plane);
    const ClimgGrid grid = climg_plane_grid(frame, plane);
    /* The second field of 4:2:0 video with 4n + 2 rows, such as 486, has no chroma row for its last luma row.
     */
    const int rows = view.height == first->height / grid.step[1]
                         ? view.height
                         : climg_divide_up(first->height, grid.step[1]);
    if (climg_check_type(&view, role, first->depth, layouts[frame->layout].channels[plane], error) &&
        climg_check_size(&view, role, climg_divide_up(first->width, grid.step[0]), rows, error))
        return true;
    g_prefix_error(error, "Plane %d: ", plane);
    return false;
}

bool climg_check_frame(const ClimgFrame *frame, const char *role, GError **error)
{
    if (!frame)
        return climg_invalid(error, "The %s is NULL", role);
    bool sound = climg_check_layout(frame->layout, error) &&
                 climg_check_enum((int)frame->matrix, CLIMG_YUV_FCC, "matrix", error) &&
                 climg_check_enum((int)frame->range, CLIMG_RANGE_LIMITED, "range", error) &&
                 climg_check_enum((int)frame->site, CLIMG_SITE_TOP_LEFT, "site", error) &&
                 climg_check_enum((int)frame->transfer, CLIMG_TRANSFER_LINEAR, "transfer", error) &&
                 climg_check_enum((int)frame->primaries, CLIMG_PRIMARIES_ADOBE_RGB, "primaries", error) &&
                 climg_check_enum((int)frame->alpha, CLIMG_ALPHA_PREMULTIPLIED, "alpha", error) &&
                 climg_check_image(&frame->planes[0], role, error);
    for (int plane = 0; sound && plane < climg_view_count(frame); plane++)
        sound = check_plane(frame, plane, role, error);
    if (!sound || frame->layout != CLIMG_LAYOUT_V210)
        return sound;
    const ClimgImage blocks = climg_stored_plane(frame, 0);
    return climg_check_type(frame->planes, role, CLIMG_DEPTH_10U, 1, error) &&
           climg_check_any_image(&blocks, role, error);
}

bool climg_check_frames(const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    return climg_check_frame(src, "source", error) && climg_check_frame(dst, "destination", error) &&
           (src->layout == dst->layout ||
            climg_invalid(error, "The source and the destination have different layouts")) &&
           climg_check_same_type(src->planes, dst->planes, error);
}

bool climg_check_same_size(const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    return climg_check_size(dst->planes, "destination", src->planes->width, src->planes->height, error);
}
