/* Resampling by any mapping. */
#include "common/shrink-args.h"
#include "ops/geometry/sampler.h"
#include <string.h>

bool climg_sampler_init(ClimgSampler *sampler, const ClimgImage *src, const ClimgImage *dst,
                        const ClimgWarpParams *given, GError **error)
{
    ClimgWarpParams params = CLIMG_WARP_PARAMS_INIT;
    if (!climg_take_params(&params, given, error) || !climg_check_same_type(src, dst, error))
        return false;
    const bool is_auto = params.interpolation == CLIMG_INTERPOLATION_AUTO;
    *sampler = (ClimgSampler){
        src,     dst,     is_auto ? CLIMG_INTERPOLATION_LINEAR : params.interpolation, .grid = {{1, 1}},
        is_auto, NO_ALPHA};
    return climg_check_enum((int)sampler->interpolation, CLIMG_INTERPOLATION_CUBIC, "interpolation", error) &&
           climg_border_arg(&sampler->border, params.border, params.border_value, src, error);
}

static bool warp_by_matrix(const ClimgSampler *sampler, ClimgMatrix to_input, bool ignores_horizon,
                           GError **error)
{
    to_input = climg_matrix_on_grid(to_input, sampler->grid);
    const double *w = to_input.m[2];
    if (sampler->filters || w[0] != 0 || w[1] != 0 || w[2] <= 0)
        return climg_sample_perspective(sampler, to_input, ignores_horizon, error);
    /* Without a division, whole-pixel moves and ties are exact. */
    for (int i = 0; i < 6; i++)
        to_input.m[i / 3][i % 3] /= w[2];
    return climg_sample_affine(sampler, to_input, error);
}

static void end_on_grid(double numbers[9], ClimgGrid grid)
{
    const ClimgMatrix matrix =
        climg_matrix_product(climg_matrix_to_grid(grid), climg_matrix_from_rows(numbers, 3));
    memcpy(numbers, matrix.m, sizeof matrix.m);
}

static bool warp_as_decided(const ClimgSampler *sampler, const ClimgMapping *mapping, GError **error)
{
    if (mapping->kind == CLIMG_MAPPING_MATRIX)
        return warp_by_matrix(sampler, mapping->to_input, mapping->ignores_horizon, error);
    if (mapping->kind == CLIMG_MAPPING_MAP)
        return climg_sample_map(sampler, mapping, error);
    ClimgLensView view = mapping->view;
    end_on_grid(view.camera_matrix, sampler->grid);
    end_on_grid(view.output_matrix, sampler->grid);
    return climg_sample_lens(sampler, &view, error);
}

bool climg_warp_plane(ClimgSampler sampler, const ClimgMapping *mapping, GError **error)
{
    sampler.filters = sampler.filters && climg_mapping_shrinks(mapping);
    return warp_as_decided(&sampler, mapping, error);
}

static bool sampler_for_plane(ClimgSampler *sampler, const ClimgPlane *plane, ClimgWarpParams params,
                              GError **error)
{
    memcpy(params.border_value, plane->border_value, sizeof params.border_value);
    if (!climg_sampler_init(sampler, plane->src, plane->dst, &params, error))
        return false;
    sampler->grid = plane->grid;
    sampler->alpha = sampler->filters ? climg_straight_alpha(plane) : NO_ALPHA;
    return true;
}

bool climg_move_plane(const ClimgPlane *plane, ClimgMatrix to_input, ClimgInterpolation interpolation,
                      ClimgBorder border, GError **error)
{
    ClimgSampler sampler;
    return sampler_for_plane(&sampler, plane,
                             (ClimgWarpParams){sizeof(ClimgWarpParams), interpolation, border}, error) &&
           warp_by_matrix(&sampler, to_input, false, error);
}

typedef struct {
    const ClimgMapping *mapping;
    ClimgWarpParams params;
} FrameJob;

static bool warp_plane_of_frame(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    const FrameJob *job = data;
    ClimgSampler sampler;
    return sampler_for_plane(&sampler, plane, job->params, error) &&
           warp_as_decided(&sampler, job->mapping, error);
}

bool climg_warp_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgMapping *mapping,
                      guint32 border_color, const ClimgWarpParams *params, GError **error)
{
    FrameJob job = {mapping, CLIMG_WARP_PARAMS_INIT};
    if (!climg_given(mapping, error) || !climg_take_params(&job.params, params, error) ||
        !climg_check_frames(src, dst, error) ||
        !climg_check_size(dst->planes, "destination", mapping->width, mapping->height, error))
        return false;
    ClimgInterpolation *how = &job.params.interpolation;
    if (*how == CLIMG_INTERPOLATION_AUTO &&
        (mapping->kind == CLIMG_MAPPING_MAP || !climg_mapping_shrinks(mapping)))
        *how = CLIMG_INTERPOLATION_LINEAR;
    return climg_for_each_plane(src, dst,
                                &(ClimgPlaneWork){warp_plane_of_frame, &job, CLIMG_ALL_PLANES,
                                                  CLIMG_READS_ANYWHERE, border_color,
                                                  .weighs_alpha = *how == CLIMG_INTERPOLATION_AUTO},
                                error);
}
