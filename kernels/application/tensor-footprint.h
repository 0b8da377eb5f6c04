/* Which samples of a frame a tensor's pixels read along one axis, and with what weights. */
#include "application/tensor-args.h"
#include "common/sample.h"

/* Consecutive samples along an axis, and their weights. */
typedef struct {
    vint first;
    vfloat weights[4];
} window;

/* A tap beyond the edge gives its weight to the edge's pixel, so no load has a special case. */
INLINE window pixel_window(const TensorAxis along, vint i)
{
    const coordinates at = split_fixed(along.first + along.step * CONVERT(ulong, as_vuint(i)));
    const vint first = at.whole - TAPS_BEFORE;
    window taps = {limit_int(first, along.low, along.high)};
    UNROLLED_FOR (tap, TAPS) {
        const vfloat weight = INTERPOLATION == CLIMG_INTERPOLATION_NEAREST ? (vfloat)1
                              : INTERPOLATION == CLIMG_INTERPOLATION_CUBIC ? cubic_weight(tap, at.fraction)
                              : tap                                        ? at.fraction
                                                                           : 1 - at.fraction;
        const vint place = tap ? limit_int(first + tap, along.low, along.high) - taps.first : (vint)0;
        UNROLLED_FOR (i, tap + 1)
            taps.weights[i] += place == i ? weight : (vfloat)0;
    }
    return taps;
}

/* Of a plane, for a window of pixels. */
INLINE int samples_needed(const int placing)
{
    return placing == ON_EVERY_PIXEL               ? TAPS
           : placing == BETWEEN_PAIRS || TAPS == 1 ? TAPS / 2 + 2
                                                   : TAPS / 2 + 1;
}

/* The chroma of pixel `first + tap`, among the samples that the whole window from `first` needs. */
INLINE window chroma_window(const int placing, vint first, const int tap, int size)
{
    if (placing == ON_EVERY_PIXEL)
        return (window){first};
    window taps = {GREATER((first - (placing == BETWEEN_PAIRS)) >> 1, (vint)0)};
    const vfloat position = 0.5f * CONVERT(float, first) + (0.5f * tap - 0.25f * (placing == BETWEEN_PAIRS));
    const vfloat place = limit(position, 0, size - 1) - CONVERT(float, taps.first);
    UNROLLED_UP_TO (i, samples_needed(placing), 4)
        taps.weights[i] = GREATER(1 - absolute(place - i), (vfloat)0);
    return taps;
}

typedef struct {
    window pixels, chroma[TAPS];
} footprint;

INLINE footprint footprint_of(const TensorAxis along, vint i, const int placing, int chroma_size)
{
    footprint reach = {pixel_window(along, i)};
    UNROLLED_FOR (tap, TAPS)
        reach.chroma[tap] = chroma_window(placing, reach.pixels.first, tap, chroma_size);
    return reach;
}

INLINE vint first_sample(const footprint reach, const int placing)
{
    return placing == ON_EVERY_PIXEL ? reach.pixels.first : reach.chroma[0].first;
}

/* The value at one of the footprint's pixels, from the samples that start at first_sample(). */
INLINE vfloat value_at(const footprint reach, const int placing, const int tap, const vfloat *samples)
{
    if (placing == ON_EVERY_PIXEL)
        return samples[tap];
    vfloat sum = reach.chroma[tap].weights[0] * samples[0];
    UNROLLED_UP_TO (i, samples_needed(placing) - 1, 3)
        sum += reach.chroma[tap].weights[i + 1] * samples[i + 1];
    return sum;
}
