/* Reading a Bayer mosaic.
 *
 *   GREEN_FIRST  whether its top left sample is green
 *   SWAPS_BYTES  whether its samples are big-endian */
#include "color/debayer-args.h"
#include "common/image.h"

INLINE vfloat light_of(vfloat samples, const SensorLevels levels)
{
    if (SWAPS_BYTES) {
        const vint bits = round_to_int(samples);
        samples = CONVERT(float, bits >> 8 | (bits & 255) << 8);
    }
    return (samples - levels.black) * levels.scale;
}

/* For a run that starts at an even column, in a row of the given parity. */
INLINE vfloat by_site(const int parity, vfloat at_green, vfloat elsewhere)
{
    return (lane_numbers() + parity & 1) != GREEN_FIRST ? at_green : elsewhere;
}
