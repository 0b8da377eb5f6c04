#include "core/shapes.h"
#include "geometry/warp-perspective-args.h"
#include "ops/geometry/sampler.h"

extern const ClimgSource climg_warp_perspective_cl;

/* Scaled as far as leaves room for a row's value less w times the position of any source pixel. */
static void to_integers(ClimgMatrix matrix, const ClimgImage *dst, HomographyRow rows[3])
{
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        const double *row = matrix.m[i];
        const double reach = fabs(row[0]) * dst->width + fabs(row[1]) * dst->height + fabs(row[2]);
        largest = fmax(largest, i == 2 ? reach * CLIMG_MAX_SIDE : reach);
    }
    const int shift = 60 - ilogb(fmin(largest, G_MAXDOUBLE));
    for (int i = 0; i < 3; i++)
        rows[i] =
            (HomographyRow){llround(ldexp(matrix.m[i][0], shift)), llround(ldexp(matrix.m[i][1], shift)),
                            llround(ldexp(matrix.m[i][2], shift))};
}

bool climg_sample_perspective(const ClimgSampler *sampler, ClimgMatrix to_input, bool ignores_horizon,
                              GError **error)
{
    const ClimgImage *dst = sampler->dst;
    HomographyRow rows[3];
    to_integers(to_input, dst, rows);
    const WarpPerspectiveArgs args = {
        rows[0],        rows[1], rows[2], ignores_horizon ? -INFINITY : 0, climg_grid_aspect(sampler->grid),
        sampler->border};
    const bool narrow =
        climg_pixel_bytes(dst) <= (sampler->interpolation == CLIMG_INTERPOLATION_NEAREST ? 4 : 2);
    return climg_launch(
        &(ClimgLaunch){
            &climg_warp_perspective_cl, "warp_perspective",
            climg_shape(narrow ? &climg_perspective_narrow : &climg_perspective_wide, dst), dst->width,
            dst->height, CLIMG_DEFINES(CLIMG_SHRINK_DEFINES(sampler)),
            CLIMG_ARGS(CLIMG_READS("src", sampler->src), CLIMG_WRITES("dst", dst), CLIMG_VALUE(args))},
        error);
}

bool climg_warp_perspective(const ClimgImage *src, const ClimgImage *dst, const double matrix[9],
                            ClimgMatrixDirection direction, ClimgHorizon horizon,
                            const ClimgWarpParams *params, GError **error)
{
    ClimgSampler sampler;
    ClimgMapping mapping;
    return climg_sampler_init(&sampler, src, dst, params, error) &&
           climg_matrix_mapping(&mapping, dst->width, dst->height, matrix, 3, direction, horizon, error) &&
           climg_warp_plane(sampler, &mapping, error);
}
