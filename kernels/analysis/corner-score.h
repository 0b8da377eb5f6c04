/* How much of a corner a block of gradients is. */
#include "analysis/corner-args.h"
#include "common/image.h"
#include <climg/corners.h>

/* From the block's sums of dx^2, dx dy and dy^2. A straight edge must not score above 0 by a rounding error,
 * so the determinant's products are rounded alike, and the lesser eigenvalue comes from the greater. */
INLINE vfloat corner_score(const Scoring rule, vfloat xx, vfloat xy, vfloat yy)
{
#pragma OPENCL FP_CONTRACT OFF
    const vfloat determinant = xx * yy - xy * xy, trace = xx + yy;
    if (rule.method == CLIMG_CORNER_HARRIS)
        return mad(trace * trace, (vfloat)-rule.k, determinant) * rule.scale;
    const vfloat gap = xx - yy;
    return 2 * rule.scale * determinant *
           reciprocal_of(trace + sqrt(mad(xy * xy, (vfloat)4, gap * gap)) + 0x1p-100f);
}
