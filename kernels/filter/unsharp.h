#include "common/image.h"
#include "filter/sharpen-args.h"

INLINE vfloat add_detail(const image out, vfloat original, vfloat blurred, const UnsharpMask mask)
{
    const vfloat detail = original - blurred;
    return saturate(out, absolute(detail) < mask.threshold ? original : original + mask.amount * detail);
}
