/* Logarithms and powers on whole vectors. A GPU has instructions for them; PoCL's take a lane at a time.
 * `fine` asks for a float's precision, and otherwise four digits will do. */
#include "common/lanes.h"

/* Horner's rule on every `step`th coefficient, from `first`. */
INLINE vfloat horner(vfloat x, const float8 coefficients, const int first, const int step)
{
    vfloat sum = 0;
    bool has_begun = false;
    UNROLLED_FOR (i, 8) {
        const float coefficient = LANE(const float, coefficients, 7 - i);
        if ((7 - i) % step == first) {
            sum = has_begun ? sum * x + coefficient : (vfloat)coefficient;
            has_begun = has_begun || coefficient != 0;
        }
    }
    return sum;
}

/* The coefficients are constants that start with that of x^0. Zeros at their end cost nothing. A CPU waits
 * for each product, so it takes the even and the odd terms side by side. */
INLINE vfloat polynomial(vfloat x, const float8 coefficients)
{
    if (GPU)
        return horner(x, coefficients, 0, 1);
    return horner(x * x, coefficients, 1, 2) * x + horner(x * x, coefficients, 0, 2);
}

/* NaN becomes `low`. */
INLINE vfloat at_least(vfloat value, vfloat low)
{
    return GPU ? fmax(value, low) : GREATER(value, low);
}

INLINE vfloat at_most(vfloat value, vfloat high)
{
    return GPU ? fmin(value, high) : LESSER(value, high);
}

/* Of a positive, normal number. */
INLINE vfloat log2_of(vfloat value, const bool fine)
{
#if NVIDIA_GENERATION
    FOR_EACH_LANE (i)
        asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(LANE(float, value, i)));
    return value;
#elif GPU
    return fine ? log2(value) : native_log2(value);
#else
    const vint exponent = (as_vint(value) - as_int(M_SQRT1_2_F)) >> 23;
    const vfloat x = as_vfloat(as_vint(value) - (exponent << 23)) - 1;
    const vfloat slope =
        fine ? polynomial(x, (float8)(1.44269482f, -0.721357575f, 0.480932319f, -0.360064663f, 0.286885118f,
                                      -0.250497347f, 0.23571554f, -0.143023825f))
             : polynomial(x, (float8)(1.44252159f, -0.720400989f, 0.488226395f, -0.39246483f, 0.242392708f, 0,
                                      0, 0));
    return x * slope + CONVERT(float, exponent);
#endif
}

/* Of a number within 125. */
INLINE vfloat exp2_of(vfloat value, const bool fine)
{
#if NVIDIA_GENERATION
    FOR_EACH_LANE (i)
        asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(LANE(float, value, i)));
    return value;
#elif GPU
    return fine ? exp2(value) : native_exp2(value);
#else
    const vfloat rounded = value + ROUNDING_BIAS, x = value - (rounded - ROUNDING_BIAS);
    const vfloat power =
        fine ? polynomial(x, (float8)(1, 0.693147207f, 0.240222281f, 0.0555032721f, 0.00967217174f,
                                      0.00134004322f, 0, 0))
             : polynomial(x, (float8)(1, 0.693121034f, 0.240222281f, 0.0559220356f, 0.00967217174f, 0, 0, 0));
    return as_vfloat(as_vuint(power) + (as_vuint(rounded) << 23));
#endif
}

/* For exponents from -1 to 6.5. A base that is not positive counts as a tiny one. */
INLINE vfloat power_of(vfloat base, const float exponent, const bool fine)
{
    const float least = exponent > 2.5f ? 0x1p-19f : exponent > 1 ? 0x1p-48f : 0x1p-120f;
    return exp2_of(exponent * log2_of(at_least(base, least), fine), fine);
}

INLINE vfloat root_of(vfloat value)
{
#if NVIDIA_GENERATION
    FOR_EACH_LANE (i)
        asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(LANE(float, value, i)));
    return value;
#else
    return sqrt(value);
#endif
}
