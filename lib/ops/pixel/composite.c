#include "ops/pixel/pointwise.h"
#include "pixel/composite-args.h"
#include <climg/composite.h>

extern const ClimgSource climg_blend_linear_cl, climg_composite_cl;

static const Shares modes[] = {
    [CLIMG_COMPOSITE_OVER] = {1, 0, 1, -1}, [CLIMG_COMPOSITE_IN] = {0, 1, 0, 0},
    [CLIMG_COMPOSITE_OUT] = {1, -1, 0, 0},  [CLIMG_COMPOSITE_ATOP] = {0, 1, 1, -1},
    [CLIMG_COMPOSITE_XOR] = {1, -1, 1, -1}, [CLIMG_COMPOSITE_PLUS] = {1, 0, 1, 0},
};

bool climg_composite(const ClimgImage *backdrop, const ClimgImage *source, const ClimgImage *mask,
                     const ClimgImage *dst, const ClimgCompositeParams *params, GError **error)
{
    ClimgCompositeParams p = CLIMG_COMPOSITE_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_image(backdrop, "backdrop", error) ||
        !climg_check_alike(source, "source", backdrop, error) ||
        !climg_check_alike(dst, "destination", backdrop, error) ||
        (mask && !climg_check_mask(mask, dst, error)) ||
        !climg_check_enum((int)p.mode, CLIMG_COMPOSITE_PLUS, "mode", error))
        return false;
    if (dst->channels < 2)
        return climg_invalid(error, "Compositing needs an alpha channel");

    Shares shares = modes[p.mode];
    shares.full_scale = (float)climg_depth_info(dst->depth)->full_scale;
    const int alpha = p.alpha_first ? 0 : dst->channels - 1;
    return climg_pointwise(&(ClimgPointwise){&climg_composite_cl,
                                             alpha << 1 | p.premultiplied,
                                             CLIMG_VALUE(shares),
                                             dst,
                                             {backdrop, source},
                                             mask},
                           error);
}

static bool check_weights(const ClimgImage *weights, const char *role, const ClimgImage *dst, GError **error)
{
    return climg_check_image(weights, role, error) &&
           climg_check_type(weights, role, weights->depth, 1, error) &&
           climg_check_size(weights, role, dst->width, dst->height, error);
}

bool climg_blend_linear(const ClimgImage *first, const ClimgImage *second, const ClimgImage *first_weights,
                        const ClimgImage *second_weights, const ClimgImage *dst, GError **error)
{
    const float least_total = 1e-5F;
    return climg_check_image(first, "first source", error) &&
           climg_check_alike(second, "second source", first, error) &&
           climg_check_alike(dst, "destination", first, error) &&
           check_weights(first_weights, "first weight image", dst, error) &&
           check_weights(second_weights, "second weight image", dst, error) &&
           climg_pointwise(&(ClimgPointwise){&climg_blend_linear_cl,
                                             0,
                                             CLIMG_VALUE(least_total),
                                             dst,
                                             {first, second, first_weights, second_weights}},
                           error);
}
