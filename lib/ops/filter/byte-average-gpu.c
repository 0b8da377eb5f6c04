#include "core/launch.h"
#include "filter/byte-average-args.h"
#include "ops/filter/byte-average.h"
#include <math.h>

extern const ClimgSource climg_byte_average_gpu_cl;

/* In levels, on the worst picture. What is below one leaves the rounded result within one. */
#define MOST_ERROR 0.75

/* The weights as bytes: 256ths where those are exact, and otherwise as large as they can be. Returns their
 * total, or 0 if they are too coarse. */
static int round_to_bytes(const ClimgTaps *taps, guint8 *bytes)
{
    double largest = 0, error = 0;
    bool exact = true;
    for (int i = 0; i < taps->count; i++) {
        largest = MAX(largest, taps->weights[i]);
        exact = exact && taps->weights[i] < 1 && fmod(256 * taps->weights[i], 1) == 0;
    }
    int total = 0;
    for (int i = 0; i < taps->count; i++) {
        bytes[i] = lround(taps->weights[i] * (exact ? 256 : G_MAXUINT8 / largest));
        total += bytes[i];
    }
    for (int i = 0; i < taps->count; i++)
        error += G_MAXUINT8 * MAX((double)bytes[i] / total - taps->weights[i], 0);
    return error < MOST_ERROR ? total : 0;
}

static bool make_weights(const ClimgSeparable *filter, int radius, ByteWeights *weights)
{
    guint8 bytes[2 * CLIMG_MAX_UNROLLED_RADIUS + 1];
    const int total = round_to_bytes(&filter->across, bytes);
    if (!total)
        return false;

    for (int place = 0; place < 4; place++)
        for (int i = 0; i < filter->across.count; i++) {
            const int pixel = 4 + place + i - filter->across.anchor;
            weights->across[place][pixel / 4] |= (guint32)bytes[i] << 8 * (pixel % 4);
        }
    double bias = 0;
    for (int i = 0; i < filter->down.count; i++) {
        const float weight = (float)(filter->down.weights[i] * 1024 / total);
        weights->down[radius - filter->down.anchor + i] = weight;
        bias += weight * ACROSS_BIAS;
    }
    weights->start = (float)(0x1p15 + 0.5 - bias);
    return true;
}

ClimgAttempt climg_average_bytes_on_gpu(const ClimgImage *src, const ClimgImage *dst,
                                        const ClimgSeparable *filter, GError **error)
{
    const int radius = climg_unrolled_radius(filter), step = filter->halves ? 2 : 1;
    const int quads = (src->channels == 1 ? 2 : 1) * step, outputs = 4 * quads * src->channels / step;
    /* With several channels, the general kernel is faster on a row that ends inside an item. */
    const bool ragged = src->width % (4 * quads);
    /* An item keeps a sum for each of its bytes in each row of the kernel. */
    const bool spills = climg_wants_lean_shape(src) && (radius > 2 || (filter->halves && src->channels > 2));
    ByteWeights weights = {0};
    if (spills || (ragged && src->channels > 1) || !radius || src->width <= CLIMG_MAX_UNROLLED_RADIUS ||
        !make_weights(filter, radius, &weights))
        return CLIMG_UNSUITED;

    /* A taller strip filters fewer rows twice, but leaves fewer items. */
    const int rows = radius > 2 ? 16 : 4;
    const ClimgShape shape = {1, 32, 4, 32 * outputs, 4 * rows};
    return climg_launch(&(ClimgLaunch){&climg_byte_average_gpu_cl, "byte_average", shape,
                                       climg_row_bytes(dst), dst->height,
                                       CLIMG_DEFINES({"RADIUS", radius}, {"STEP", step}, {"QUADS", quads},
                                                     {"RAGGED", ragged}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(weights), CLIMG_VALUE(filter->border.rule))},
                        error)
               ? CLIMG_QUEUED
               : CLIMG_FAILED;
}
