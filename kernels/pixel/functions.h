/* Division, logarithm and exponential. PoCL works out the last two a lane at a time, so a CPU gets its own.
 */
#include "common/image.h"

/* For a result that will be rounded: an exact tie stays one, which a GPU's own division does not promise. */
INLINE vfloat rounding_quotient(vfloat a, vfloat b)
{
#if GPU
    const vfloat reciprocal = reciprocal_of(b), guess = a * reciprocal;
    return fma(fma(-guess, b, a), reciprocal, guess);
#else
    return a / b;
#endif
}

#if GPU
#define natural_log log
#define natural_exp exp
#else
/* The first part has so few bits that its product with an exponent is exact. */
#define LN2_HIGH 0x1.63p-1f
#define LN2_LOW -2.12194440e-4f

/* With value = m 2^e and m near 1, log m is 2 atanh((m - 1) / (m + 1)), whose series is short. */
INLINE vfloat natural_log(vfloat value)
{
    const vint is_tiny = value < FLT_MIN, bits = as_vint(is_tiny ? value * 0x1p24f : value);
    const vint exponent = (bits - as_int(M_SQRT1_2_F)) >> 23;
    const vfloat m = as_vfloat(bits - (exponent << 23)),
                 e = CONVERT(float, is_tiny ? exponent - 24 : exponent);
    const vfloat s = (m - 1) / (m + 1), z = s * s;
    const vfloat log_m = s * (2 + z * (2 / 3.0f + z * (2 / 5.0f + z * (2 / 7.0f))));
    const vfloat result = value < INFINITY ? e * LN2_HIGH + (e * LN2_LOW + log_m) : value;
    return value > 0 ? result : value == 0 ? (vfloat)-INFINITY : (vfloat)NAN;
}

/* With value = n log 2 + r, this is 2^n exp r. The power comes in two halves, so that the result can overflow
 * and underflow as it should. */
INLINE vfloat natural_exp(vfloat value)
{
    const vfloat x = limit(value, -110, 90);
    const vint n = round_to_int(x * M_LOG2E_F), half_n = n >> 1;
    const vfloat r = x - CONVERT(float, n) * LN2_HIGH - CONVERT(float, n) * LN2_LOW;
    vfloat series = 1 / 720.0f;
    series = series * r + 1 / 120.0f;
    series = series * r + 1 / 24.0f;
    series = series * r + 1 / 6.0f;
    series = series * r + 1 / 2.0f;
    series = (series * r + 1) * r + 1;
    return value == value ? series * as_vfloat((half_n + 127) << 23) * as_vfloat((n - half_n + 127) << 23)
                          : value;
}
#endif
