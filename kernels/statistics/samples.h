/* Samples as the numbers that they are, for sums that a float would round. FLOATS says that `src` is 32F. */
#include "pixel/whole-pixels.h"

#if FLOATS
typedef float sample;
typedef vfloat vsample;
#else
typedef int sample;
typedef vint vsample;
#endif
typedef sample ClimgSample; /* for the structs that the host shares */

INLINE vsample sample_value(const image im, vuint bits)
{
#if FLOATS
    return as_vfloat(bits);
#else
    return whole_value(im, bits);
#endif
}

#define LONGEST_RUN 16

/* `count` vectors from sample `x` of a row. */
INLINE void read_run(const image im, int x, int y, const int count, vsample *values)
{
    const global uchar *at = pixel_address(as_samples(im), x, y);
    vuint bits[LONGEST_RUN];
    if (LANES > 1)
        stream_ahead(at, count * LANES * sample_bytes(im));
    read_units(at, sample_bytes(im), count, im.alignment, bits);
    UNROLLED_FOR (i, count)
        values[i] = sample_value(im, bits[i]);
}
