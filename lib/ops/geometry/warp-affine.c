#include "core/shapes.h"
#include "geometry/warp-affine-args.h"
#include "ops/geometry/sampler.h"

extern const ClimgSource climg_warp_affine_cl;

static guint64 to_fixed(double value)
{
    const double wrapped = fmod(value, 0x1p32), whole = floor(wrapped);
    return ((guint64)(gint64)whole << 32) + (guint64)llround((wrapped - whole) * 0x1p32);
}

static AffineRow affine_row(const double row[3], const ClimgImage *dst, ClimgInterpolation interpolation)
{
    AffineRow result = {.reaches_far =
                            fabs(row[0]) * dst->width + fabs(row[1]) * dst->height + fabs(row[2]) > 0x1p24};
    for (int i = 0; i < 3; i++) {
        result.fixed[i] = to_fixed(row[i]);
        result.rough[i] = (float)row[i];
    }
    /* A tie must go up, whatever the rounding of the entries has added up to. */
    if (interpolation == CLIMG_INTERPOLATION_NEAREST)
        result.fixed[2] += (dst->width + dst->height) / 2 + 1;
    return result;
}

typedef struct {
    ClimgShape shape;
    int bytes, chunk_bytes;
} Tiling;

/* Nearest takes no patch, whose coordinates are too coarse for its ties. */
static Tiling choose_tiling(const ClimgImage *dst, ClimgInterpolation interpolation)
{
    const int bytes = climg_pixel_bytes(dst);
    const bool gpu = climg_wants_gpu_shape(dst);
    if (interpolation == CLIMG_INTERPOLATION_NEAREST || bytes > 8)
        return (Tiling){gpu ? climg_gathering_shape(dst) : climg_streaming_shape(dst)};
    static const ClimgShapes *const narrow[] = {&climg_patch_1, &climg_patch_2, &climg_patch_3,
                                                &climg_patch_4};
    const ClimgShape shape = climg_shape(bytes <= 4 ? narrow[bytes - 1] : &climg_patch_8, dst);
    return gpu ? (Tiling){shape, 12 << 10, 16} : (Tiling){shape, 64 << 10, 64};
}

static bool patch_axis(const double row[3], ClimgShape shape, int taps, PatchAxis *axis)
{
    const double extent = fabs(row[0]) * (shape.tile_width - 1) + fabs(row[1]) * (shape.tile_height - 1);
    if (extent > 250)
        return false;
    *axis =
        (PatchAxis){lround(ldexp(row[0], PATCH_FRACTION_BITS)), lround(ldexp(row[1], PATCH_FRACTION_BITS)),
                    .pixels = (int)(extent + 0.001) + 1 + taps};
    axis->lead =
        -MIN(axis->across, 0) * (shape.tile_width - 1) - MIN(axis->down, 0) * (shape.tile_height - 1);
    return true;
}

/* Returns the chunks across a tile's patch, or 0 if it has no room. An odd number spreads the rows over the
 * banks of a GPU's local memory. */
static int plan_patch(const ClimgMatrix *to_source, Tiling tiling, int taps, int pixel_bytes,
                      WarpAffineArgs *args)
{
    if (!tiling.bytes || !patch_axis(to_source->m[0], tiling.shape, taps, &args->patch_x) ||
        !patch_axis(to_source->m[1], tiling.shape, taps, &args->patch_y))
        return 0;
    const int most_skew = 15;
    const int chunks =
        climg_divide_up(most_skew + args->patch_x.pixels * pixel_bytes, tiling.chunk_bytes) | 1;
    return chunks * tiling.chunk_bytes * args->patch_y.pixels <= tiling.bytes ? chunks : 0;
}

bool climg_sample_affine(const ClimgSampler *sampler, ClimgMatrix to_input, GError **error)
{
    const ClimgImage *dst = sampler->dst;
    const ClimgInterpolation how = sampler->interpolation;
    const Tiling tiling = choose_tiling(dst, how);
    WarpAffineArgs args = {affine_row(to_input.m[0], dst, how), affine_row(to_input.m[1], dst, how),
                           .edge = sampler->border};
    if (!args.to_x.reaches_far && !args.to_y.reaches_far)
        args.patch_chunks = plan_patch(&to_input, tiling, how == CLIMG_INTERPOLATION_CUBIC ? 4 : 2,
                                       climg_pixel_bytes(dst), &args);
    return climg_launch(&(ClimgLaunch){&climg_warp_affine_cl, "warp_affine", tiling.shape, dst->width,
                                       dst->height,
                                       CLIMG_DEFINES({"INTERPOLATION", how}, {"PATCH_BYTES", tiling.bytes}),
                                       CLIMG_ARGS(CLIMG_READS("src", sampler->src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(args))},
                        error);
}

bool climg_warp_affine(const ClimgImage *src, const ClimgImage *dst, const double matrix[6],
                       ClimgMatrixDirection direction, const ClimgWarpParams *params, GError **error)
{
    ClimgSampler sampler;
    ClimgMapping mapping;
    return climg_sampler_init(&sampler, src, dst, params, error) &&
           climg_matrix_mapping(&mapping, dst->width, dst->height, matrix, 2, direction,
                                CLIMG_HORIZON_CLIP_NEGATIVE, error) &&
           climg_warp_plane(sampler, &mapping, error);
}
