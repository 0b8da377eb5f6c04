#include "common/powers.h"

/* For a value from 0 to 1, and any exponent above 0. */
INLINE vfloat apply_gamma(vfloat value, float exponent)
{
    const vfloat power = at_least(exponent * log2_of(value, true), -125);
    return value >= FLT_MIN ? exp2_of(power, true) : (vfloat)0;
}
