#include "ops/geometry/sampler.h"

extern const ClimgSource climg_warp_affine_cl;

typedef struct {
    guint64 fixed[3];
    float rough[3];
    gint32 reaches_far;
} AffineRow;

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
    gint32 across, down, lead, pixels;
} PatchAxis;

typedef struct {
    ClimgShape shape;
    int bytes, chunk_bytes;
} Tiling;

/* The largest tile whose patch has room at any angle. Nearest takes no patch, whose coordinates are too
 * coarse for its ties. */
static Tiling choose_tiling(const ClimgImage *dst, ClimgInterpolation interpolation)
{
    const int bytes = climg_pixel_bytes(dst);
    const bool gpu = climg_wants_gpu_shape(dst);
    if (interpolation == CLIMG_INTERPOLATION_NEAREST || bytes > 8)
        return (Tiling){gpu ? climg_gathering_shape(dst) : climg_streaming_shape(dst)};
    if (!gpu)
        return (Tiling){{16, 1, 1, bytes <= 2 ? 128 : 64, bytes <= 4 ? 64 : 32}, 64 << 10, 64};
    if (bytes <= 2)
        return (Tiling){{4, 8, 16, 64, 64 / bytes}, 12 << 10, 16};
    const ClimgShape shape =
        bytes == 3 ? (ClimgShape){4, 8, 16, 32, 32} : (ClimgShape){2, 16, 8, 32, bytes == 4 ? 32 : 16};
    return (Tiling){shape, 12 << 10, 16};
}

static bool patch_axis(const double row[3], ClimgShape shape, int taps, PatchAxis *axis)
{
    const double extent = fabs(row[0]) * (shape.tile_width - 1) + fabs(row[1]) * (shape.tile_height - 1);
    if (extent > 250)
        return false;
    *axis = (PatchAxis){lround(row[0] * 0x1p23), lround(row[1] * 0x1p23),
                        .pixels = (int)(extent + 0.001) + 1 + taps};
    axis->lead =
        -MIN(axis->across, 0) * (shape.tile_width - 1) - MIN(axis->down, 0) * (shape.tile_height - 1);
    return true;
}

/* Returns the chunks across a tile's patch, or 0 if it has no room. An odd number spreads the rows over the
 * banks of a GPU's local memory. */
static int plan_patch(const ClimgMatrix *to_source, Tiling tiling, int taps, int pixel_bytes,
                      PatchAxis axes[2])
{
    if (!tiling.bytes || !patch_axis(to_source->m[0], tiling.shape, taps, &axes[0]) ||
        !patch_axis(to_source->m[1], tiling.shape, taps, &axes[1]))
        return 0;
    const int most_skew = 15;
    const int chunks = climg_divide_up(most_skew + axes[0].pixels * pixel_bytes, tiling.chunk_bytes) | 1;
    return chunks * tiling.chunk_bytes * axes[1].pixels <= tiling.bytes ? chunks : 0;
}

bool climg_warp_affine(const ClimgImage *src, const ClimgImage *dst, const double matrix[6],
                       ClimgMatrixDirection direction, const ClimgWarpParams *params, GError **error)
{
    ClimgSampler sampler;
    ClimgMatrix to_source;
    if (!climg_sampler_init(&sampler, src, dst, params, error) ||
        !climg_matrix_to_source(&to_source, matrix, 2, direction, error))
        return false;

    const AffineRow to_x = affine_row(to_source.m[0], dst, sampler.interpolation);
    const AffineRow to_y = affine_row(to_source.m[1], dst, sampler.interpolation);
    const Tiling tiling = choose_tiling(dst, sampler.interpolation);
    const int taps = sampler.interpolation == CLIMG_INTERPOLATION_CUBIC ? 4 : 2;
    PatchAxis axes[2] = {0};
    const gint32 patch_chunks = to_x.reaches_far || to_y.reaches_far
                                    ? 0
                                    : plan_patch(&to_source, tiling, taps, climg_pixel_bytes(src), axes);
    return climg_launch(
        &(ClimgLaunch){&climg_warp_affine_cl, "warp_affine", tiling.shape, dst->width, dst->height,
                       CLIMG_DEFINES({"INTERPOLATION", sampler.interpolation}, {"PATCH_BYTES", tiling.bytes}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), CLIMG_VALUE(to_x),
                                  CLIMG_VALUE(to_y), CLIMG_VALUE(sampler.border), CLIMG_VALUE(axes[0]),
                                  CLIMG_VALUE(axes[1]), CLIMG_VALUE(patch_chunks))},
        error);
}
