/* OPERATION is a ClimgThresholdType, and the value of each channel is its threshold. */
#include "common/image.h"
#include <climg/threshold.h>

typedef float parameters; /* the maximum value */

INLINE vfloat apply(const image out, vfloat value, vfloat threshold, vfloat max_value)
{
    const vfloat zero = 0;
    switch (OPERATION) {
    case CLIMG_THRESHOLD_BINARY:
        return value > threshold ? max_value : zero;
    case CLIMG_THRESHOLD_BINARY_INV:
        return value > threshold ? zero : max_value;
    case CLIMG_THRESHOLD_TRUNC:
        return value > threshold ? saturate(out, threshold) : value;
    case CLIMG_THRESHOLD_TO_ZERO:
        return value > threshold ? value : zero;
    case CLIMG_THRESHOLD_TO_ZERO_INV:
        return value > threshold ? zero : value;
    }
}

INLINE pixels compute(const image out, const pixels *in, const parameters max_value)
{
    pixels result;
    FOR_EACH_CHANNEL (c, out)
        result.channel[c] = apply(out, in[0].channel[c], in[1].channel[c], (vfloat)max_value);
    return result;
}

#include "pixel/pointwise.h"
