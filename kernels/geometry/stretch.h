/* Scaling that filters each axis on its own. The including file defines:
 *
 *   axis                              a type, with a count of `taps`
 *   first_tap(axis, index, &phase)    for each output; it never falls as `index` grows
 *   tap_weight(axis, tap, phase)      which is divided by the sum of the weights if NORMALISES
 *   INSIDE(index, last)               the pixel that a tap reads
 *   finish(out, sum)                  what is stored
 *
 * TAPS is their count, or 0 if it is not known at compile time. */
#include "common/alpha.h"

/* One tap keeps every bit. */
INLINE vfloat add_weighted(vfloat sum, vfloat value, vfloat weight)
{
    return TAPS == 1 ? value : sum + weight * value;
}

/* Adding to this, unlike to 0, is no work. */
#define EMPTY_SUM ((vfloat)-0.0f)

INLINE int first_tap_of(const axis along, int output)
{
    vfloat phase;
    const vint first = first_tap(along, (vint)output, &phase);
    return LANE(int, first, 0);
}

#ifdef KERNEL_stretch_tiles
#include "geometry/stretch-tiles.h"
#elif defined(KERNEL_stretch_bands)
#include "geometry/stretch-bands.h"
#else
#include "geometry/stretch-direct.h"
#endif
