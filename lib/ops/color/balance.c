#include "color/balance-args.h"
#include "frame/kernel.h"
#include <climg/balance.h>

extern const ClimgSource climg_balance_cl;

static bool check_params(const ClimgBalanceParams *p, GError **error)
{
    return climg_check_range(p->brightness, -1, 1, "brightness", error) &&
           climg_check_range(p->contrast, 0, 2, "contrast", error) &&
           climg_check_range(p->saturation, 0, 2, "saturation", error) &&
           climg_check_range(p->hue, -1, 1, "hue", error) &&
           climg_check_range(p->gamma, CLIMG_MIN_GAMMA, CLIMG_MAX_GAMMA, "gamma", error);
}

static ClimgFrame as_limited_yuv(ClimgFrame frame)
{
    frame.layout = CLIMG_LAYOUT_Y444;
    frame.matrix = CLIMG_YUV_BT601;
    frame.range = CLIMG_RANGE_LIMITED;
    return frame;
}

/* From the samples of one frame to those of another of its depth. */
static ColorMatrix samples_between(const ClimgFrame *from, const ClimgFrame *to, bool has_alpha)
{
    return climg_color_matrix(climg_color_map_then(climg_frame_decoding(from), climg_frame_encoding(to)),
                              has_alpha, !has_alpha * climg_frame_full_scale(to));
}

bool climg_balance_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgBalanceParams *params,
                         GError **error)
{
    ClimgBalanceParams p = CLIMG_BALANCE_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_frames(src, dst, error) ||
        !climg_check_same_size(src, dst, error) || !check_params(&p, error))
        return false;

    const ClimgLayoutInfo *layout = climg_layout_info(src);
    const ClimgFrame limited = as_limited_yuv(*src), *yuv = layout->model == CLIMG_MODEL_RGB ? &limited : src;
    const double full = climg_frame_full_scale(src), pivot = climg_frame_encoding(&limited).offset[0];
    const Balance by = {(float)p.contrast,
                        (float)(pivot * (1 - p.contrast) + p.brightness * full),
                        (float)(1 / p.gamma),
                        (float)(p.saturation * cos(G_PI * p.hue)),
                        (float)(p.saturation * sin(G_PI * p.hue)),
                        (float)climg_frame_encoding(yuv).offset[1],
                        (float)full};
    return climg_launch_on_frames(&(ClimgFrameKernel){&climg_balance_cl,
                                                      "balance",
                                                      {samples_between(src, yuv, layout->has_alpha),
                                                       samples_between(yuv, dst, layout->has_alpha)},
                                                      .args = CLIMG_ARGS(CLIMG_VALUE(by))},
                                  src, dst, error);
}
