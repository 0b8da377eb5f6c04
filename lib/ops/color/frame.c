#include "ops/color/frame.h"

#define P CLIMG_PLACE
#define NONE CLIMG_NO_PLACE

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
    [CLIMG_LAYOUT_YUY2] = {CLIMG_MODEL_YUV, {2, 4}, {0, P(1, 1), P(1, 3), NONE}, false, {1, 0}, true},
    [CLIMG_LAYOUT_UYVY] = {CLIMG_MODEL_YUV, {2, 4}, {1, P(1, 0), P(1, 2), NONE}, false, {1, 0}, true},
};

/* The shares of red and blue in luma. */
static const double luma_weights[][2] = {
    [CLIMG_YUV_BT601] = {0.299, 0.114},    [CLIMG_YUV_BT709] = {0.2126, 0.0722},
    [CLIMG_YUV_BT2020] = {0.2627, 0.0593}, [CLIMG_YUV_SMPTE240M] = {0.212, 0.087},
    [CLIMG_YUV_FCC] = {0.30, 0.11},
};

const ClimgLayoutInfo *climg_layout_info(const ClimgFrame *frame)
{
    return &layouts[frame->layout];
}

ClimgGrid climg_plane_grid(const ClimgFrame *frame, int plane)
{
    ClimgGrid grid = {{1, 1}};
    for (int axis = 0; axis < 2; axis++)
        if (plane > 0 && layouts[frame->layout].chroma_shift[axis]) {
            grid.step[axis] = 2;
            grid.origin[axis] = frame->site & (axis ? CLIMG_SITE_TOP : CLIMG_SITE_LEFT) ? 0 : 0.5;
        }
    return grid;
}

bool climg_frame_planes(const ClimgFrame *frame, const char *role, ClimgImage planes[3], GError **error)
{
    if (!frame)
        return climg_invalid(error, "The %s is NULL", role);
    if (!climg_check_enum((int)frame->layout, G_N_ELEMENTS(layouts) - 1, "layout", error) ||
        !climg_check_enum((int)frame->matrix, G_N_ELEMENTS(luma_weights) - 1, "matrix", error) ||
        !climg_check_enum((int)frame->range, CLIMG_RANGE_LIMITED, "range", error) ||
        !climg_check_enum((int)frame->site, CLIMG_SITE_TOP_LEFT, "site", error) ||
        !climg_check_image(&frame->planes[0], role, error))
        return false;

    const ClimgLayoutInfo *info = &layouts[frame->layout];
    const ClimgImage *first = &frame->planes[0];
    for (int i = 0; i < 3; i++) {
        if (i > 0 && !info->channels[i]) {
            planes[i] = planes[i - 1];
            continue;
        }
        const ClimgGrid grid = climg_plane_grid(frame, i);
        const int width = climg_divide_up(first->width, grid.step[0]);
        planes[i] = frame->planes[i];
        if (i > 0 && info->in_pairs) {
            planes[i] = *first;
            planes[i].width = width;
            planes[i].channels = 4;
        }
        if (!climg_check_type(&planes[i], role, first->depth, info->channels[i], error) ||
            !climg_check_size(&planes[i], role, width, climg_divide_up(first->height, grid.step[1]), error)) {
            g_prefix_error(error, "Plane %d: ", i);
            return false;
        }
    }
    return true;
}

ClimgColorMap climg_color_map_then(ClimgColorMap first, ClimgColorMap second)
{
    ClimgColorMap both = {climg_matrix_product(second.matrix, first.matrix)};
    climg_matrix_apply(second.matrix, first.offset, both.offset);
    for (int i = 0; i < 3; i++)
        both.offset[i] += second.offset[i];
    return both;
}

ClimgColorMap climg_color_map_inverse(ClimgColorMap map)
{
    ClimgColorMap inverse;
    climg_matrix_invert(map.matrix, &inverse.matrix);
    climg_matrix_apply(inverse.matrix, (double[]){-map.offset[0], -map.offset[1], -map.offset[2]},
                       inverse.offset);
    return inverse;
}

double climg_frame_full_scale(const ClimgFrame *frame)
{
    return climg_depth_info(frame->planes[0].depth)->full_scale;
}

ClimgColorMap climg_frame_encoding(const ClimgFrame *frame)
{
    const ClimgModel model = layouts[frame->layout].model;
    const double full = climg_frame_full_scale(frame);
    const bool is_float = frame->planes[0].depth == CLIMG_DEPTH_32F;
    const bool limited =
        frame->range == CLIMG_RANGE_USUAL ? model == CLIMG_MODEL_YUV : frame->range == CLIMG_RANGE_LIMITED;
    /* One level of an 8-bit sample. */
    const double level = is_float ? 1 / 255.0 : (full + 1) / 256;
    const double black = limited ? 16 * level : 0, span = limited ? 219 * level : full;
    if (model == CLIMG_MODEL_RGB)
        return (ClimgColorMap){{{{span, 0, 0}, {0, span, 0}, {0, 0, span}}}, {black, black, black}};

    const double r = luma_weights[frame->matrix][0], b = luma_weights[frame->matrix][1], g = 1 - r - b;
    const double chroma_span = limited ? 224 * level : full,
                 neutral = is_float && !limited ? 0.5 : 128 * level;
    const double u = chroma_span / (2 - 2 * b), v = chroma_span / (2 - 2 * r);
    return (ClimgColorMap){
        {{{span * r, span * g, span * b}, {-u * r, -u * g, u * (1 - b)}, {v * (1 - r), -v * g, -v * b}}},
        {black, neutral, neutral}};
}

bool climg_frame_color(const ClimgFrame *frame, int plane, guint32 argb, double values[4], GError **error)
{
    ClimgImage planes[3];
    if (!climg_given(values, error) || !climg_frame_planes(frame, "frame", planes, error))
        return false;
    const ClimgLayoutInfo *info = &layouts[frame->layout];
    if (plane < 0 || plane > 2 || !info->channels[plane] || info->in_pairs)
        return climg_invalid(error, "The frame has no plane %d whose pixels are all alike", plane);

    const ClimgColorMap encoding = climg_frame_encoding(frame);
    const double full = climg_frame_full_scale(frame);
    const double rgb[3] = {(argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0, (argb & 255) / 255.0};
    double components[4] = {[3] = info->has_alpha ? (argb >> 24) / 255.0 * full : full};
    climg_matrix_apply(encoding.matrix, rgb, components);
    for (int i = 0; i < 4; i++)
        values[i] = 0;
    for (int i = 0; i < 4; i++) {
        const double value = components[i] + (i < 3 ? encoding.offset[i] : 0);
        if (info->places[i] / 4 == plane)
            values[info->places[i] % 4] =
                planes[0].depth == CLIMG_DEPTH_32F ? value : fmin(round(value), full);
    }
    return true;
}
