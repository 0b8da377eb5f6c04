#include "ops/geometry/sampler.h"
#include "ops/lens/view.h"

extern const ClimgSource climg_undistort_cl;

bool climg_sample_lens(const ClimgSampler *sampler, const ClimgLensView *view, GError **error)
{
    const ClimgImage *dst = sampler->dst;
    const float aspect = climg_grid_aspect(sampler->grid);
    ClimgLensArg lens;
    return climg_lens_arg(&lens, view, dst, error) &&
           climg_launch(&(ClimgLaunch){&climg_undistort_cl, "undistort", climg_gathering_shape(dst),
                                       dst->width, dst->height, CLIMG_DEFINES(CLIMG_SHRINK_DEFINES(sampler)),
                                       CLIMG_ARGS(CLIMG_READS("src", sampler->src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(lens), CLIMG_VALUE(sampler->border),
                                                  CLIMG_VALUE(aspect))},
                        error);
}

static bool take_view(ClimgMapping *mapping, int width, int height, const ClimgLensView *given,
                      GError **error)
{
    ClimgLensView view = CLIMG_LENS_VIEW_INIT;
    ClimgMatrix to_view, to_camera;
    if (!climg_take_params(&view, given, error) || !climg_check_lens_view(&view, &to_view, &to_camera, error))
        return false;
    climg_lens_mapping(mapping, width, height, &view);
    return true;
}

ClimgMapping *climg_mapping_new_lens(int width, int height, const ClimgLensView *view, GError **error)
{
    ClimgMapping mapping;
    return climg_check_mapping_size(width, height, error) && take_view(&mapping, width, height, view, error)
               ? climg_mapping_keep(&mapping)
               : NULL;
}

bool climg_undistort(const ClimgImage *src, const ClimgImage *dst, const ClimgLensView *given,
                     const ClimgWarpParams *params, GError **error)
{
    ClimgSampler sampler;
    if (!climg_sampler_init(&sampler, src, dst, params, error))
        return false;
    ClimgMapping mapping;
    if (sampler.filters)
        return take_view(&mapping, dst->width, dst->height, given, error) &&
               climg_warp_plane(sampler, &mapping, error);
    ClimgLensView view = CLIMG_LENS_VIEW_INIT;
    return climg_take_params(&view, given, error) && climg_sample_lens(&sampler, &view, error);
}
