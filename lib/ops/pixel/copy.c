#include "core/shapes.h"
#include "frame/layout.h"
#include "ops/pixel/pointwise.h"
#include <climg/copy.h>

extern const ClimgSource climg_copy_cl, climg_masked_cl, climg_swap_channels_cl;

enum {
    LONGEST_PATTERN = 192 /* bytes; every size of pixel or run divides it */
};

static ClimgImage as_bytes(const ClimgImage *image)
{
    return (ClimgImage){image->buffer,
                        image->offset,
                        image->stride,
                        climg_row_bytes(image),
                        image->height,
                        CLIMG_DEPTH_8U,
                        1};
}

bool climg_copy(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    if (!climg_check_any_image(src, "source", error) || !climg_check_alike(dst, "destination", src, error))
        return false;
    const ClimgImage from = as_bytes(src), to = as_bytes(dst);
    return climg_launch(&(ClimgLaunch){&climg_copy_cl, "copy", climg_shape(&climg_byte_rows, dst), to.width,
                                       to.height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", &from), CLIMG_WRITES("dst", &to))},
                        error);
}

bool climg_set(const ClimgImage *dst, const double value[4], GError **error)
{
    if (!climg_given(value, error) || !climg_check_any_image(dst, "destination", error))
        return false;
    const ClimgShape shape = climg_shape(&climg_byte_rows, dst);
    const int run_bytes = 4 * shape.lanes, sample_bytes = climg_depth_info(dst->depth)->bytes;
    int phases = 1;
    while (phases * run_bytes % climg_pixel_bytes(dst))
        phases++;
    guint8 pattern[LONGEST_PATTERN];
    for (int i = 0; i < phases * run_bytes / sample_bytes; i++)
        climg_encode_sample(dst->depth, value[i % dst->channels], pattern + i * sample_bytes);
    const ClimgImage to = as_bytes(dst);
    return climg_launch(
        &(ClimgLaunch){&climg_copy_cl, "set", shape, to.width, to.height, CLIMG_DEFINES({"PHASES", phases}),
                       CLIMG_ARGS(CLIMG_WRITES("dst", &to),
                                  {"pixels", .value = pattern, .size = (gsize)phases * run_bytes})},
        error);
}

/* From `src`, or else as `pixel`, which is in the units of kernels/common/image.h. */
static bool write_masked(const ClimgImage *src, const guint32 pixel[4], const ClimgImage *mask,
                         const ClimgImage *dst, GError **error)
{
    int rows;
    const ClimgShape shape = climg_pointwise_shape(dst, climg_pixel_bytes(dst), &rows);
    return climg_check_mask(mask, dst, error) &&
           climg_launch(&(ClimgLaunch){&climg_masked_cl, "masked", shape, dst->width, dst->height,
                                       CLIMG_DEFINES({"FROM_IMAGE", src != NULL}, {"ROWS", rows}),
                                       CLIMG_ARGS(CLIMG_WRITES("dst", dst), CLIMG_READS("mask", mask),
                                                  CLIMG_READS("src", src ? src : mask),
                                                  {"pixel", .value = pixel, .size = sizeof(guint32[4])})},
                        error);
}

bool climg_copy_masked(const ClimgImage *src, const ClimgImage *mask, const ClimgImage *dst, GError **error)
{
    return climg_check_32_bits(src, "source", error) && climg_check_alike(dst, "destination", src, error) &&
           write_masked(src, (guint32[4]){0}, mask, dst, error);
}

bool climg_set_masked(const ClimgImage *mask, const ClimgImage *dst, const double value[4], GError **error)
{
    if (!climg_given(value, error) || !climg_check_32_bits(dst, "destination", error))
        return false;
    guint32 pixel[4];
    climg_encode_units(dst, value, pixel);
    return write_masked(NULL, pixel, mask, dst, error);
}

/* The same bytes, in a depth that a kernel loads and stores unchanged. */
static ClimgImage as_bits(ClimgImage image)
{
    const int bytes = climg_depth_info(image.depth)->bytes;
    image.depth = bytes == 4 ? CLIMG_DEPTH_32F : bytes == 2 ? CLIMG_DEPTH_16U : CLIMG_DEPTH_8U;
    return image;
}

bool climg_swap_channels(const ClimgImage *src, const ClimgImage *dst, const int order[4], GError **error)
{
    if (!climg_given(order, error) || !climg_check_32_bits(src, "source", error) ||
        !climg_check_any_image(dst, "destination", error) ||
        !climg_check_type(dst, "destination", src->depth, dst->channels, error) ||
        !climg_check_size(dst, "destination", src->width, src->height, error))
        return false;
    int sources = 0;
    for (int c = 0; c < dst->channels; c++) {
        if (!climg_check_range(order[c], 0, src->channels - 1, "order", error))
            return false;
        sources |= order[c] << 2 * c;
    }
    const ClimgImage from = as_bits(*src), to = as_bits(*dst);
    return climg_pointwise(&(ClimgPointwise){&climg_swap_channels_cl, sources, .dst = &to, .inputs = {&from}},
                           error);
}

/* Whether `next` carries on the rows of `rows`, as NV12's chroma usually does those of its luma. */
static bool continues(const ClimgImage *rows, const ClimgImage *next)
{
    return next->buffer == rows->buffer && next->stride == rows->stride &&
           next->offset == rows->offset + (gssize)rows->height * rows->stride &&
           climg_row_bytes(next) == climg_row_bytes(rows) && rows->height + next->height <= CLIMG_MAX_SIDE;
}

bool climg_copy_frame(const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    bool ok = climg_check_frames(src, dst, error) && climg_check_same_size(src, dst, error);
    for (int i = 0; ok && i < climg_stored_plane_count(src); i++) {
        ClimgImage from = climg_stored_plane(src, i), to = climg_stored_plane(dst, i);
        for (; i + 1 < climg_stored_plane_count(src) &&
               src->planes[i + 1].height == dst->planes[i + 1].height &&
               continues(&from, &src->planes[i + 1]) && continues(&to, &dst->planes[i + 1]);
             i++) {
            from.height += src->planes[i + 1].height;
            to.height += dst->planes[i + 1].height;
        }
        ok = climg_copy(&from, &to, error);
    }
    return ok;
}
