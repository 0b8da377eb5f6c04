/* The OPERATIONs that need no rounding, in integers. A compiler can narrow these to the samples' own width.
 */
#include "pixel/arithmetic-args.h"
#include "pixel/whole-pixels.h"

typedef int parameters;

INLINE vint operate(const image out, vint a, vint b)
{
    const int lowest = lowest_sample(out), highest = highest_sample(out);
    switch (OPERATION) {
    case CLIMG_ARITHMETIC_ADD:
        return limit_int(a + b, lowest, highest);
    case CLIMG_ARITHMETIC_SUBTRACT:
        return limit_int(a - b, lowest, highest);
    case CLIMG_ARITHMETIC_ABSDIFF:
        return limit_int(GREATER(a, b) - LESSER(a, b), lowest, highest);
    case CLIMG_ARITHMETIC_AND:
        return a & b;
    case CLIMG_ARITHMETIC_OR:
        return a | b;
    case CLIMG_ARITHMETIC_XOR:
        return a ^ b;
    case CLIMG_ARITHMETIC_SHIFT_LEFT: /* anything larger saturates alike, and could overflow */
        return limit_int(LESSER(a, ((vint)highest >> b) + 1) << b, lowest, highest);
    case CLIMG_ARITHMETIC_SHIFT_RIGHT:
        return a >> b;
    }
}

INLINE whole_pixels compute(const image out, const whole_pixels *in, const parameters unused)
{
    whole_pixels result;
    FOR_EACH_CHANNEL (c, out)
        result.channel[c] = operate(out, in[0].channel[c], in[1].channel[c]);
    return result;
}

#define WHOLE_NUMBERS
#include "pixel/pointwise.h"
