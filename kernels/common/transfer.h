/* The transfer functions of BT.1886 and BT.2100, between signals in 0..1 and light in which 1 is SDR white.
 */
#include "common/image.h"
#include "common/light-args.h"
#include "common/powers.h"
#include <climg/frame.h>

#define HLG_A 0.17883277f
#define HLG_B 0.28466892f
#define HLG_C 0.55991073f
#define PQ_M1 (2610 / 16384.0f)
#define PQ_M2 (2523 / 32.0f)
#define PQ_C3 (2392 / 128.0f)
#define PQ_GAP (672 / 4096.0f) /* both 1 - c1 and c2 - c3 */
#define NEARLY_BLACK 0x1p-40f

#define FOR_EACH_COLOR(c) UNROLLED_FOR (c, 3)

INLINE vfloat weighted_sum(const float weights[3], pixels color)
{
    return weights[0] * color.channel[0] + weights[1] * color.channel[1] + weights[2] * color.channel[2];
}

INLINE vfloat greatest_channel(pixels color)
{
    return at_least(at_least(color.channel[0], color.channel[1]), color.channel[2]);
}

INLINE vfloat least_channel(pixels color)
{
    return at_most(at_most(color.channel[0], color.channel[1]), color.channel[2]);
}

INLINE pixels scale_color(pixels color, vfloat gain)
{
    FOR_EACH_COLOR(c)
    color.channel[c] *= gain;
    return color;
}

/* A rational fit of the square root of PQ's light, which is right to five digits. */
INLINE vfloat quick_light_of_pq(vfloat signal)
{
    const vfloat above = polynomial(
        signal, (float8)(0.484954029f, 86.9280624f, 262.349731f, 92.6935883f, 100.514648f, 0, 0, 0));
    const vfloat below =
        polynomial(signal, (float8)(1, 312.291809f, -243.098328f, -37.1045952f, 44.272747f, 0, 0, 0));
    const vfloat root = signal * above * reciprocal_of(below);
    return root * root;
}

/* PQ raises a number near 1 to a high power, which magnifies its rounding. So both directions work on its
 * distance below 1, by the series of exp(x) - 1 and of log(1 + x). */
INLINE vfloat light_of_pq(vfloat signal, const bool fine)
{
    if (!fine)
        return quick_light_of_pq(signal);
    const vfloat x = log2_of(at_least(signal, 0x1p-20f), true) * (-M_LN2_F / PQ_M2);
    const vfloat below = x * polynomial(x, (float8)(1, -1 / 2.0f, 1 / 6.0f, -1 / 24.0f, 1 / 120.0f, 0, 0, 0));
    const vfloat base = (PQ_GAP - below) * reciprocal_of(PQ_GAP + PQ_C3 * below);
    return PQ_PEAK / SDR_WHITE * power_of(base, 1 / PQ_M1, true);
}

INLINE vfloat pq_of_light(vfloat light, const bool fine)
{
    const vfloat y = power_of(light * (SDR_WHITE / PQ_PEAK), PQ_M1, fine);
    const vfloat below = PQ_GAP * (1 - y), z = below * reciprocal_of(2 + 2 * PQ_C3 * y - below);
    return exp2_of(
        -2 * PQ_M2 * M_LOG2E_F * z * polynomial(z * z, (float8)(1, 1 / 3.0f, 1 / 5.0f, 0, 0, 0, 0, 0)), fine);
}

INLINE vfloat scene_of_hlg(vfloat signal)
{
    const vfloat upper = exp2_of((signal - HLG_C) * (M_LOG2E_F / HLG_A), true) + HLG_B;
    return signal > 0.5f ? upper * (1 / 12.0f) : signal * signal * (1 / 3.0f);
}

INLINE vfloat hlg_of_scene(vfloat scene, const bool fine)
{
    const vfloat upper = HLG_A * M_LN2_F * log2_of(at_least(12 * scene - HLG_B, 0.5f), fine) + HLG_C;
    return scene > 1 / 12.0f ? upper : root_of(3 * scene);
}

/* A CPU takes roots beside its other arithmetic, and the fit of the rest is within 1/10 of an 8-bit level. */
INLINE vfloat sdr_of_light(vfloat light, const bool fine)
{
    if (fine || GPU)
        return power_of(light, 1 / SDR_GAMMA, fine);
    const vfloat root = root_of(root_of(light));
    return root * polynomial(root, (float8)(0.0585140849f, 1.75982199f, -2.2030222f, 2.75939387f,
                                            -1.91472595f, 0.540018214f, 0, 0));
}

/* Linear light may lie outside 0..1. `luminance` has the weights of the frame's primaries. Channels get five
 * digits in any case: at the edge of another gamut, their small differences count. */
INLINE pixels light_of_signal(const int transfer, const float luminance[3], pixels color, const bool fine)
{
    FOR_EACH_COLOR(c)
    {
        const vfloat value = color.channel[c], signal = limit(value, 0, 1);
        color.channel[c] = transfer == CLIMG_TRANSFER_PQ    ? light_of_pq(signal, fine)
                           : transfer == CLIMG_TRANSFER_HLG ? scene_of_hlg(signal)
                           : transfer == CLIMG_TRANSFER_SDR ? power_of(signal, SDR_GAMMA, true)
                           : value == value                 ? limit(value, -0x1p20f, 0x1p20f)
                                                            : (vfloat)0;
    }
    if (transfer != CLIMG_TRANSFER_HLG)
        return color;
    return scale_color(color,
                       HLG_PEAK / SDR_WHITE * power_of(weighted_sum(luminance, color), HLG_GAMMA - 1, fine));
}

/* For light between the transfer's black and peak. */
INLINE pixels signal_of_light(const int transfer, const float luminance[3], pixels color, const bool fine)
{
    if (transfer == CLIMG_TRANSFER_HLG) {
        color = scale_color(color, SDR_WHITE / HLG_PEAK);
        const vfloat gain = power_of(weighted_sum(luminance, color), 1 / HLG_GAMMA - 1, fine);
        /* HLG cannot make a saturated colour as bright as its white. */
        color = scale_color(color, at_most(gain, reciprocal_of(greatest_channel(color) + NEARLY_BLACK)));
    }
    FOR_EACH_COLOR(c)
    {
        const vfloat light = color.channel[c];
        color.channel[c] = transfer == CLIMG_TRANSFER_PQ    ? pq_of_light(light, fine)
                           : transfer == CLIMG_TRANSFER_HLG ? hlg_of_scene(light, fine)
                           : transfer == CLIMG_TRANSFER_SDR ? sdr_of_light(light, fine)
                                                            : light;
    }
    return color;
}
