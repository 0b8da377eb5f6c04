/* OPERATION on each sample `a`, and the sample or value `b`, in floats. */
#include "pixel/arithmetic-args.h"
#include "pixel/functions.h"

typedef Factors parameters;

INLINE vfloat operate(const image out, vfloat a, vfloat b, float scale, vfloat weight)
{
    switch (OPERATION) {
    case CLIMG_ARITHMETIC_ADD:
        return (a + b) * scale;
    case CLIMG_ARITHMETIC_SUBTRACT:
        return (a - b) * scale;
    case CLIMG_ARITHMETIC_MULTIPLY:
        return a * scale * b;
    case CLIMG_ARITHMETIC_DIVIDE:
        return out.depth == CLIMG_DEPTH_32F ? a * scale / b : b != 0 ? rounding_quotient(a * scale, b) : 0;
    case CLIMG_ARITHMETIC_ABSDIFF:
        return absolute(a - b) * scale;
    case CLIMG_ARITHMETIC_BLEND:
        return (a * (1 - weight) + b * weight) * scale;
    case CLIMG_ARITHMETIC_SET:
        return b;
    case CLIMG_ARITHMETIC_ABS:
        return absolute(a) * scale;
    case CLIMG_ARITHMETIC_SQUARE:
        return a * scale * a;
    case CLIMG_ARITHMETIC_SQRT:
        return (out.depth == CLIMG_DEPTH_16S ? sqrt(GREATER(a, (vfloat)0)) : sqrt(a)) * scale;
    case CLIMG_ARITHMETIC_LOG:
        return natural_log(out.depth == CLIMG_DEPTH_16S ? GREATER(a, (vfloat)0) : a) * scale;
    case CLIMG_ARITHMETIC_EXP:
        return natural_exp(a) * scale;
    case SCALE_AND_ADD:
        return a * scale + b;
    }
}

INLINE pixels compute(const image out, const pixels *in, const parameters p)
{
    const vfloat weight = MASKED && SOURCES == 3 ? in[2].channel[0] * (p.weight / 255) : p.weight;
    pixels result;
    FOR_EACH_CHANNEL (c, out)
        result.channel[c] = operate(out, in[0].channel[c], in[1].channel[c], p.scale, weight);
    return OPERATION == CLIMG_ARITHMETIC_SET ? result : saturate_pixels(out, result);
}

#include "pixel/pointwise.h"
