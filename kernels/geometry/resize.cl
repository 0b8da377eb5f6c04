#include "common/image.h"
#include "geometry/resize-axis.h"

#define INSIDE(index, last) LESSER(GREATER(index, 0), last)

INLINE vfloat finish(const image out, vfloat sum)
{
    return INTERPOLATION == CLIMG_INTERPOLATION_CUBIC || NORMALISES ? saturate(out, sum) : sum;
}

#include "geometry/stretch.h"
