#include "color/debayer-args.h"
#include "core/shapes.h"
#include "frame/kernel.h"
#include "ops/color/survey.h"
#include <climg/balance.h>
#include <climg/color.h>
#include <climg/debayer.h>

extern const ClimgSource climg_debayer_cl, climg_white_balance_cl;

struct ClimgWhiteBalance {
    ClimgImage figures;
};

ClimgWhiteBalance *climg_white_balance_new(ClimgDevice *device, GError **error)
{
    g_autoptr(ClimgWhiteBalance) balance = g_new0(ClimgWhiteBalance, 1);
    return climg_survey_figures_alloc(&balance->figures, device, error) ? g_steal_pointer(&balance) : NULL;
}

void climg_white_balance_free(ClimgWhiteBalance *balance)
{
    if (!balance)
        return;
    climg_image_clear(&balance->figures);
    g_free(balance);
}

static double white_level(const ClimgDebayerParams *p)
{
    return (1 << p->bits) - 1;
}

/* Fills in `bits`. */
static bool check_mosaic(const ClimgImage *mosaic, ClimgDebayerParams *p, GError **error)
{
    if (!climg_check_image(mosaic, "mosaic", error))
        return false;
    const bool has_bytes = mosaic->depth == CLIMG_DEPTH_8U;
    p->bits = p->bits ? p->bits : has_bytes ? 8 : 16;
    p->big_endian &= !has_bytes;
    return climg_check_type(mosaic, "mosaic", has_bytes ? CLIMG_DEPTH_8U : CLIMG_DEPTH_16U, 1, error) &&
           climg_check_range(p->bits, 8, has_bytes ? 8 : 16, "bits", error);
}

static bool check_params(const ClimgDebayerParams *p, GError **error)
{
    bool sound = climg_check_enum((int)p->order, CLIMG_BAYER_BGGR, "order", error) &&
                 climg_check_enum((int)p->method, CLIMG_DEMOSAIC_BILINEAR, "method", error) &&
                 climg_check_range(p->black_level, 0, white_level(p) - 1, "black-level", error) &&
                 climg_check_range(p->gamma, CLIMG_MIN_GAMMA, CLIMG_MAX_GAMMA, "gamma", error);
    for (int i = 0; sound && i < 3; i++)
        sound = climg_check_range(p->gains[i], 0, CLIMG_MAX_BAYER_GAIN, "gains", error);
    for (int i = 0; sound && i < 9; i++)
        sound = climg_check_range(p->color_matrix[i], -CLIMG_MAX_BAYER_GAIN, CLIMG_MAX_BAYER_GAIN,
                                  "color-matrix", error);
    return sound;
}

static bool starts_with_green(const ClimgDebayerParams *p)
{
    return p->order == CLIMG_BAYER_GRBG || p->order == CLIMG_BAYER_GBRG;
}

static SensorLevels levels_of(const ClimgDebayerParams *p)
{
    return (SensorLevels){(float)p->black_level, (float)(1 / (white_level(p) - p->black_level))};
}

static Development development_of(const ClimgDebayerParams *p)
{
    const bool red_rows_are_even = p->order == CLIMG_BAYER_RGGB || p->order == CLIMG_BAYER_GRBG;
    Development by = {levels_of(p), .exponent = (float)(1 / p->gamma)};
    for (int color = EVEN_ROWS_COLOR; color <= ODD_ROWS_COLOR; color++) {
        const int component = red_rows_are_even ? color : 2 - color;
        by.gains[color] = (float)p->gains[component];
        for (int row = 0; row < 3; row++)
            by.to_rgb.factors[row][color] = (float)p->color_matrix[3 * row + component];
    }
    return by;
}

static bool follow_white(const ClimgImage *mosaic, const ClimgImage *figures, const ClimgDebayerParams *p,
                         GError **error)
{
    const ClimgShape shape = climg_shape(&climg_survey, mosaic);
    const SurveyGrid grid =
        climg_survey_grid(climg_divide_up(mosaic->width, shape.lanes), MAX(mosaic->height / 2, 1));
    const SensorLevels levels = levels_of(p);
    return climg_launch(
        &(ClimgLaunch){&climg_white_balance_cl, "white_balance", shape, 1, 1,
                       CLIMG_DEFINES({"GREEN_FIRST", starts_with_green(p)}, {"SWAPS_BYTES", p->big_endian}),
                       CLIMG_ARGS(CLIMG_READS("src", mosaic), CLIMG_WRITES("figures", figures),
                                  CLIMG_VALUE(grid), CLIMG_VALUE(levels))},
        error);
}

static bool loses_bits(const ClimgFrame *dst, const ClimgDebayerParams *p)
{
    return dst->planes->depth != CLIMG_DEPTH_32F && climg_frame_full_scale(dst) < white_level(p);
}

static bool develop(const ClimgImage *mosaic, const ClimgFrame *dst, const ClimgWhiteBalance *balance,
                    const ClimgDebayerParams *p, GError **error)
{
    const Development by = development_of(p);
    return climg_launch_on_frames(
        &(ClimgFrameKernel){
            &climg_debayer_cl,
            "debayer",
            {.encode = climg_color_matrix(climg_frame_encoding(dst), 0, climg_frame_full_scale(dst))},
            .shapes = &climg_demosaic,
            .defines = CLIMG_DEFINES({"GREEN_FIRST", starts_with_green(p)}, {"SWAPS_BYTES", p->big_endian},
                                     {"ADAPTIVE", p->method == CLIMG_DEMOSAIC_ADAPTIVE},
                                     {"AUTO_BALANCE", balance != NULL}, {"DITHERS", loses_bits(dst, p)}),
            .args =
                CLIMG_ARGS(CLIMG_READS("figures", balance ? &balance->figures : mosaic), CLIMG_VALUE(by))},
        &(ClimgFrame){CLIMG_LAYOUT_GRAY, .planes = {*mosaic}}, dst, error);
}

/* A part of the launch for chroma would demosaic every pixel again, which costs more than this trip through
 * memory. */
static bool develop_and_subsample(const ClimgImage *mosaic, const ClimgFrame *dst,
                                  const ClimgWhiteBalance *balance, const ClimgDebayerParams *p,
                                  GError **error)
{
    g_auto(ClimgFrame) rgb = {0};
    if (!climg_scratch_frame(&rgb, dst, CLIMG_LAYOUT_RGBX, mosaic->width, mosaic->height,
                             loses_bits(dst, p) ? CLIMG_DEPTH_16U : dst->planes->depth, error))
        return false;
    rgb.range = CLIMG_RANGE_FULL;
    ClimgConvertColorParams conversion = CLIMG_CONVERT_COLOR_PARAMS_INIT;
    conversion.dither = true;
    return develop(mosaic, &rgb, balance, p, error) && climg_convert_color(&rgb, dst, &conversion, error);
}

bool climg_debayer(const ClimgImage *mosaic, const ClimgFrame *dst, ClimgWhiteBalance *balance,
                   const ClimgDebayerParams *params, GError **error)
{
    ClimgDebayerParams p = CLIMG_DEBAYER_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !check_mosaic(mosaic, &p, error) ||
        !climg_check_frame(dst, "destination", error) ||
        !climg_check_size(dst->planes, "destination", mosaic->width, mosaic->height, error) ||
        !climg_check_apart(mosaic, dst->planes, error) || !check_params(&p, error) ||
        (balance && !follow_white(mosaic, &balance->figures, &p, error)))
        return false;
    return (climg_is_subsampled(climg_plane_grid(dst, 1)) ? develop_and_subsample
                                                          : develop)(mosaic, dst, balance, &p, error);
}
