#include "frame/color.h"

/* The shares of red and blue in luma. */
static const double luma_weights[][2] = {
    [CLIMG_YUV_BT601] = {0.299, 0.114},    [CLIMG_YUV_BT709] = {0.2126, 0.0722},
    [CLIMG_YUV_BT2020] = {0.2627, 0.0593}, [CLIMG_YUV_SMPTE240M] = {0.212, 0.087},
    [CLIMG_YUV_FCC] = {0.30, 0.11},
};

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

bool climg_frame_is_limited(const ClimgFrame *frame)
{
    return frame->range == CLIMG_RANGE_USUAL ? climg_layout_info(frame)->model == CLIMG_MODEL_YUV
                                             : frame->range == CLIMG_RANGE_LIMITED;
}

ClimgColorMap climg_frame_encoding(const ClimgFrame *frame)
{
    const ClimgModel model = climg_layout_info(frame)->model;
    const double full = climg_frame_full_scale(frame);
    const bool is_float = frame->planes[0].depth == CLIMG_DEPTH_32F;
    const bool limited = climg_frame_is_limited(frame);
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

ClimgColorMap climg_frame_decoding(const ClimgFrame *frame)
{
    const ClimgColorMap encoding = climg_frame_encoding(frame);
    if (climg_layout_info(frame)->model != CLIMG_MODEL_GRAY)
        return climg_color_map_inverse(encoding);
    const double *weights = encoding.matrix.m[0];
    const double gain = 1 / (weights[0] + weights[1] + weights[2]), black = -encoding.offset[0] * gain;
    return (ClimgColorMap){{{{gain}, {gain}, {gain}}}, {black, black, black}};
}

/* Terms that cancel leave a rounding error, which would cost the kernel a multiplication. */
static float unless_negligible(double value)
{
    return fabs(value) > 1e-9 ? (float)value : 0;
}

ColorMatrix climg_color_matrix(ClimgColorMap map, double alpha_scale, double alpha_offset)
{
    ColorMatrix matrix = {.factors[3][3] = (float)alpha_scale, .offset[3] = (float)alpha_offset};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            matrix.factors[i][j] = unless_negligible(map.matrix.m[i][j]);
        matrix.offset[i] = unless_negligible(map.offset[i]);
    }
    return matrix;
}

int climg_color_terms(const ColorMatrix *matrix)
{
    int terms = 0;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            terms |= matrix->factors[i][j] != 0 ? TERM_BIT(i, j) : 0;
    return terms;
}

ColorMatrix climg_decoding_matrix(const ClimgFrame *frame)
{
    const bool has_alpha = climg_layout_info(frame)->has_alpha;
    return climg_color_matrix(climg_frame_decoding(frame), has_alpha / climg_frame_full_scale(frame),
                              !has_alpha);
}

ColorMatrix climg_encoding_matrix(const ClimgFrame *frame)
{
    const double full = climg_frame_full_scale(frame);
    const bool has_alpha = climg_layout_info(frame)->has_alpha;
    return climg_color_matrix(climg_frame_encoding(frame), has_alpha * full, !has_alpha * full);
}

bool climg_frame_color(const ClimgFrame *frame, int plane, guint32 argb, double values[4], GError **error)
{
    if (!climg_given(values, error) || !climg_check_frame(frame, "frame", error))
        return false;
    const ClimgLayoutInfo *info = climg_layout_info(frame);
    if (plane < 0 || plane >= climg_view_count(frame) || info->packing)
        return climg_invalid(error, "The frame has no plane %d whose pixels are all alike", plane);

    const ClimgColorMap encoding = climg_frame_encoding(frame);
    const double full = climg_frame_full_scale(frame), alpha = info->has_alpha ? (argb >> 24) / 255.0 : 1;
    const double unit = (frame->alpha == CLIMG_ALPHA_PREMULTIPLIED ? alpha : 1) / 255;
    const double rgb[3] = {(argb >> 16 & 255) * unit, (argb >> 8 & 255) * unit, (argb & 255) * unit};
    double components[4] = {[3] = alpha * full};
    climg_matrix_apply(encoding.matrix, rgb, components);
    for (int i = 0; i < 4; i++)
        values[i] = 0;
    for (int i = 0; i < 4; i++) {
        const double value = components[i] + (i < 3 ? encoding.offset[i] : 0);
        if (info->places[i] != NO_PLACE && info->places[i] / 4 == plane)
            values[info->places[i] % 4] =
                frame->planes[0].depth == CLIMG_DEPTH_32F ? value : fmin(round(value), full);
    }
    return true;
}
