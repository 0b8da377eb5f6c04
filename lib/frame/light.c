#include "frame/light.h"
#include "frame/scene.h"

/* CIE x and y of red, green, blue and white. */
static const double chromaticities[][4][2] = {
    [CLIMG_PRIMARIES_BT709] = {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, {0.3127, 0.3290}},
    [CLIMG_PRIMARIES_BT2020] = {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, {0.3127, 0.3290}},
    [CLIMG_PRIMARIES_DISPLAY_P3] = {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.3290}},
    [CLIMG_PRIMARIES_DCI_P3] = {{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}},
    [CLIMG_PRIMARIES_ADOBE_RGB] = {{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, {0.3127, 0.3290}},
};

static const ClimgMatrix xyz_to_bradford = {
    {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

/* To the L, M and S of ICtCp. */
static const ClimgMatrix bt2020_to_cones = {{{1688 / 4096.0, 2146 / 4096.0, 262 / 4096.0},
                                             {683 / 4096.0, 2951 / 4096.0, 462 / 4096.0},
                                             {99 / 4096.0, 309 / 4096.0, 3688 / 4096.0}}};

static ClimgMatrix inverse_of(ClimgMatrix matrix)
{
    ClimgMatrix inverse;
    climg_matrix_invert(matrix, &inverse);
    return inverse;
}

static ClimgMatrix rgb_to_xyz(ClimgPrimaries primaries)
{
    const double(*xy)[2] = chromaticities[primaries];
    ClimgMatrix matrix;
    for (int c = 0; c < 3; c++) {
        matrix.m[0][c] = xy[c][0];
        matrix.m[1][c] = xy[c][1];
        matrix.m[2][c] = 1 - xy[c][0] - xy[c][1];
    }
    const double white[3] = {xy[3][0] / xy[3][1], 1, (1 - xy[3][0] - xy[3][1]) / xy[3][1]};
    double amounts[3];
    climg_matrix_apply(inverse_of(matrix), white, amounts);
    for (int i = 0; i < 9; i++)
        matrix.m[i / 3][i % 3] *= amounts[i % 3];
    return matrix;
}

/* To Bradford's responses as shares of those to white, so that one white becomes another. */
static ClimgMatrix rgb_to_adapted(ClimgPrimaries primaries)
{
    ClimgMatrix matrix = climg_matrix_product(xyz_to_bradford, rgb_to_xyz(primaries));
    double white[3];
    climg_matrix_apply(matrix, (double[]){1, 1, 1}, white);
    for (int i = 0; i < 9; i++)
        matrix.m[i / 3][i % 3] /= white[i / 3];
    return matrix;
}

static ClimgMatrix between_primaries(ClimgPrimaries from, ClimgPrimaries to)
{
    return climg_matrix_product(inverse_of(rgb_to_adapted(to)), rgb_to_adapted(from));
}

/* P3's red lies a hair outside BT.2020, which does not count. */
static bool leaves_gamut(ClimgMatrix to_target)
{
    bool leaves = false;
    for (int i = 0; i < 9; i++)
        leaves = leaves || to_target.m[i / 3][i % 3] < -0.01;
    return leaves;
}

static bool is_bounded(const ClimgFrame *frame)
{
    return frame->transfer != CLIMG_TRANSFER_LINEAR || frame->planes[0].depth != CLIMG_DEPTH_32F;
}

static float peak_of(const ClimgFrame *frame)
{
    if (frame->transfer == CLIMG_TRANSFER_PQ || !is_bounded(frame))
        return PQ_PEAK / SDR_WHITE;
    return frame->transfer == CLIMG_TRANSFER_HLG ? HLG_PEAK / SDR_WHITE : 1;
}

static LightChange change_between(const ClimgFrame *src, const ClimgFrame *dst, ClimgMatrix to_target)
{
    const ClimgMatrix source = rgb_to_xyz(src->primaries), target = rgb_to_xyz(dst->primaries);
    const ClimgMatrix to_cones =
        climg_matrix_product(bt2020_to_cones, between_primaries(dst->primaries, CLIMG_PRIMARIES_BT2020));
    const ClimgMatrix from_cones = inverse_of(to_cones);
    LightChange change = {.target_peak = peak_of(dst)};
    for (int i = 0; i < 3; i++) {
        change.source_luminance[i] = (float)source.m[1][i];
        change.target_luminance[i] = (float)target.m[1][i];
        for (int j = 0; j < 3; j++) {
            change.to_target[i][j] = (float)to_target.m[i][j];
            change.to_cones[i][j] = (float)to_cones.m[i][j];
            change.from_cones[i][j] = (float)from_cones.m[i][j];
        }
    }
    return change;
}

bool climg_light_differs(const ClimgFrame *a, const ClimgFrame *b)
{
    return a->transfer != b->transfer || a->primaries != b->primaries;
}

/* The curves are those of ITU-R BT.2100. */
static double signal_of(ClimgTransfer transfer, double light, double luminance)
{
    if (transfer == CLIMG_TRANSFER_PQ) {
        const double y = pow(light * SDR_WHITE / PQ_PEAK, 2610 / 16384.0);
        return pow((3424 + 32 * 2413 * y) / (4096 + 32 * 2392 * y), 2523 / 32.0);
    }
    if (transfer == CLIMG_TRANSFER_HLG) {
        const double scene =
            light * SDR_WHITE / HLG_PEAK * pow(luminance * SDR_WHITE / HLG_PEAK, 1 / HLG_GAMMA - 1);
        return scene <= 1 / 12.0 ? sqrt(3 * scene) : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
    }
    return transfer == CLIMG_TRANSFER_SDR ? pow(light, 1 / SDR_GAMMA) : light;
}

void climg_convert_sdr_color(const ClimgFrame *frame, double rgb[3])
{
    if (!climg_light_differs(frame, &(ClimgFrame){0}) || rgb[0] + rgb[1] + rgb[2] == 0)
        return;
    double light[3], xyz[3];
    climg_matrix_apply(between_primaries(CLIMG_PRIMARIES_BT709, frame->primaries),
                       (double[]){pow(rgb[0], SDR_GAMMA), pow(rgb[1], SDR_GAMMA), pow(rgb[2], SDR_GAMMA)},
                       light);
    climg_matrix_apply(rgb_to_xyz(frame->primaries), light, xyz);
    for (int i = 0; i < 3; i++)
        rgb[i] = signal_of(frame->transfer, fmax(light[i], 0), xyz[1]);
}

bool climg_check_tone_mapping(const ClimgToneMapping *tone, GError **error)
{
    return climg_check_enum((int)tone->curve, CLIMG_TONE_CLIP, "The tone curve", error) &&
           climg_check_range(tone->peak, 0, PQ_PEAK, "peak", error);
}

bool climg_prepare_light(ClimgLight *light, const ClimgFrame *src, const ClimgFrame *dst,
                         const ClimgToneMapping *tone, GError **error)
{
    if (!climg_check_tone_mapping(tone, error))
        return false;
    if (!climg_light_differs(src, dst))
        return true;

    const ClimgMatrix to_target = between_primaries(src->primaries, dst->primaries);
    const bool narrows = is_bounded(dst) && leaves_gamut(to_target), is_soft = tone->curve != CLIMG_TONE_CLIP;
    const bool compresses = peak_of(src) > peak_of(dst);
    light->steps = LIGHT_CONVERTS | (src->primaries != dst->primaries ? LIGHT_MIXES_PRIMARIES : 0) |
                   (narrows ? LIGHT_NARROWS_GAMUT : 0) | (is_bounded(dst) ? LIGHT_IS_BOUNDED : 0) |
                   (dst->planes[0].depth != CLIMG_DEPTH_8U ? LIGHT_IS_FINE : 0) |
                   (int)src->transfer << LIGHT_FROM_SHIFT | (int)dst->transfer << LIGHT_TO_SHIFT |
                   (int)(compresses ? tone->curve : CLIMG_TONE_CLIP) << LIGHT_CURVE_SHIFT;
    light->change = change_between(src, dst, to_target);
    light->change.extent = (LightExtent){(float)tone->peak / SDR_WHITE, is_soft ? WIDEST_GAMUT_KNEE : 0};
    const bool measures = tone->peak == 0 && is_soft && (compresses || narrows);
    return !measures || climg_measure_light(light, src, tone, error);
}

void climg_light_clear(ClimgLight *light)
{
    climg_image_clear(&light->measured);
}

void climg_add_light(ClimgLaunchLists *lists, const ClimgLight *light)
{
    climg_add_defines(lists, CLIMG_DEFINES({"LIGHT_STEPS", light->steps}));
    climg_add_args(lists, CLIMG_ARGS(CLIMG_VALUE(light->change)));
    if (light->steps & LIGHT_IS_MEASURED)
        climg_add_args(lists, CLIMG_ARGS(CLIMG_READS("light_extent", &light->measured)));
}

bool climg_loses_bits(const ClimgFrame *src, const ClimgFrame *dst)
{
    const double from = climg_frame_full_scale(src), to = climg_frame_full_scale(dst);
    if (dst->planes[0].depth == CLIMG_DEPTH_32F)
        return false;
    return src->planes[0].depth == CLIMG_DEPTH_32F || to < from ||
           (to == from && climg_light_differs(src, dst));
}

ClimgFrame climg_with_gray_matrix(ClimgFrame dst, const ClimgFrame *src)
{
    if (climg_layout_info(&dst)->model != CLIMG_MODEL_GRAY)
        return dst;
    /* With another light, the source's matrix may belong to other primaries. */
    if (climg_light_differs(src, &dst))
        dst.matrix = dst.primaries == CLIMG_PRIMARIES_BT2020 ? CLIMG_YUV_BT2020 : CLIMG_YUV_BT709;
    else
        dst.matrix = climg_layout_info(src)->model == CLIMG_MODEL_YUV ? src->matrix : CLIMG_YUV_BT601;
    return dst;
}

ClimgColorMap climg_encoding_from(const ClimgFrame *src, const ClimgFrame *dst)
{
    const ClimgFrame target = climg_with_gray_matrix(*dst, src);
    return climg_frame_encoding(&target);
}
