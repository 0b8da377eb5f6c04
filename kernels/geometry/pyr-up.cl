/* cv::pyrUp. Every sum is a whole number of 64ths, which a float holds exactly. */
#include "common/image.h"
#include "geometry/pyr-up-args.h"

typedef PyrUpAxis axis;

/* Reflected at the start, where only -1 is met, and replicated at the end. */
#define INSIDE(index, last) LESSER((index) < 0 ? 1 : (index), last)
#define NORMALISES false

INLINE vint first_tap(const axis along, vint index, vfloat *odd)
{
    index = index < along.doubled ? index : (vint)along.repeated;
    *odd = CONVERT(float, index & 1);
    return (index >> 1) - 1;
}

/* Intel's CPU runtime vectorises this wrongly if it is arithmetic on `odd`. */
INLINE vfloat tap_weight(const axis along, int tap, vfloat odd)
{
    return odd > 0 ? (vfloat)(tap == 0 ? 0 : 0.5f) : (vfloat)(tap == 1 ? 0.75f : 0.125f);
}

INLINE vfloat finish(const image out, vfloat sum)
{
    return tip_ties_up(out, sum);
}

#include "geometry/stretch.h"
