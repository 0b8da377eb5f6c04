/* What the operations that read their source through kernels/common/sample.h have in common. */
#pragma once

#include "frame/mapping.h"
#include "ops/planes.h"

/* One plane's resampling. Its images have been checked. */
typedef struct {
    const ClimgImage *src, *dst;
    ClimgInterpolation interpolation; /* never AUTO */
    ClimgBorderArg border;
    ClimgGrid grid;
    /* For kernels/common/shrink.h. */
    bool filters;
    int alpha;
} ClimgSampler;

/* For images that are pictures by themselves. Checks them too. */
bool climg_sampler_init(ClimgSampler *sampler, const ClimgImage *src, const ClimgImage *dst,
                        const ClimgWarpParams *params, GError **error);

/* Moves a plane as the mapping moves the picture. */
bool climg_warp_plane(ClimgSampler sampler, const ClimgMapping *mapping, GError **error);

/* The same by an affine matrix from output to input, for a plane of a frame. */
bool climg_move_plane(const ClimgPlane *plane, ClimgMatrix to_input, ClimgInterpolation interpolation,
                      ClimgBorder border, GError **error);

/* The ways of doing so. Matrices are the plane's own. */
bool climg_sample_affine(const ClimgSampler *sampler, ClimgMatrix to_input, GError **error);
bool climg_sample_perspective(const ClimgSampler *sampler, ClimgMatrix to_input, bool ignores_horizon,
                              GError **error);
bool climg_sample_lens(const ClimgSampler *sampler, const ClimgLensView *view, GError **error);
bool climg_sample_map(const ClimgSampler *sampler, const ClimgMapping *mapping, GError **error);

/* clang-format off */
#define CLIMG_SHRINK_DEFINES(sampler) {"INTERPOLATION", (sampler)->interpolation}, {"FILTERS", (sampler)->filters}, {"ALPHA", (sampler)->alpha}
/* clang-format on */

static inline float climg_grid_aspect(ClimgGrid grid)
{
    return (float)grid.step[0] / (float)grid.step[1];
}
