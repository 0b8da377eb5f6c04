#include "core/launch.h"
#include "filter/byte-average-args.h"
#include "ops/filter/byte-average.h"
#include <math.h>

extern const ClimgSource climg_byte_average_cpu_cl;

/* False unless the taps are symmetric. Counts the products that drop bits, which those in eighths do not. */
static bool pair_up(const ClimgTaps *taps, AxisWeights *axis, int *inexact)
{
    axis->radius = taps->anchor;
    if (taps->count != 2 * taps->anchor + 1)
        return false;
    /* Rounding the running total keeps the whole at 1. */
    double total = 0;
    long given = 0;
    for (int i = taps->anchor; i >= 0; i--) {
        const double weight = taps->weights[taps->anchor + i];
        if (weight != taps->weights[taps->anchor - i])
            return false;
        total += i ? 2 * weight : weight;
        axis->weights[i] = MIN(lround(total * 0x1p16) - given, G_MAXUINT16);
        given += axis->weights[i];
        *inexact += axis->weights[i] % (0x10000 / 8) != 0;
    }
    return true;
}

ClimgAttempt climg_average_bytes_on_cpu(const ClimgImage *src, const ClimgImage *dst,
                                        const ClimgSeparable *filter, GError **error)
{
    SymmetricWeights weights = {0};
    int inexact = 0;
    if (!pair_up(&filter->across, &weights.across, &inexact) ||
        !pair_up(&filter->down, &weights.down, &inexact))
        return CLIMG_UNSUITED;
    weights.rounding = 0x80 + inexact / 2;

    const int step = filter->halves ? 2 : 1;
    const ClimgShape shape = {16, 1, 1, 3840 / step, 16};
    return climg_launch(&(ClimgLaunch){&climg_byte_average_cpu_cl, "byte_average", shape,
                                       climg_row_bytes(dst), dst->height, CLIMG_DEFINES({"STEP", step}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(weights), CLIMG_VALUE(filter->border.rule))},
                        error)
               ? CLIMG_QUEUED
               : CLIMG_FAILED;
}
