/* Reading an image between its pixels. INTERPOLATION says how. */
#include "common/bilinear.h"
#include "common/border.h"
#include "common/cubic.h"

#define TAPS \
    (INTERPOLATION == CLIMG_INTERPOLATION_NEAREST ? 1 : INTERPOLATION == CLIMG_INTERPOLATION_LINEAR ? 2 : 4)
#define TAPS_BEFORE ((TAPS - 1) / 2)

/* A float alone is too coarse across a large image. For NEAREST, `whole` is already rounded. */
typedef struct {
    vint whole;
    vfloat fraction;
} coordinates;

/* What is NaN or beyond FARTHEST is NOWHERE, which shows the border's value whatever its rule. */
#define FARTHEST 0x1p24f
#define NOWHERE (-0x40000000)

INLINE coordinates nowhere_if_far(coordinates at, vfloat value)
{
    const vint near = absolute(value) <= FARTHEST;
    at.whole = near ? at.whole : (vint)NOWHERE;
    return at;
}

INLINE coordinates split_near_float(vfloat value)
{
    coordinates at = {floor_to_int(value)};
    at.fraction = value - CONVERT(float, at.whole);
    if (INTERPOLATION == CLIMG_INTERPOLATION_NEAREST)
        at.whole = at.fraction >= 0.5f ? at.whole + 1 : at.whole;
    return at;
}

INLINE coordinates split_float(vfloat value)
{
    return nowhere_if_far(split_near_float(value), value);
}

/* From 32.32 fixed point. */
INLINE coordinates split_fixed(vulong value)
{
    if (INTERPOLATION == CLIMG_INTERPOLATION_NEAREST)
        value += 0x80000000UL;
    const coordinates at = {as_vint(CONVERT(uint, value >> 32)),
                            as_vfloat(CONVERT(uint, value) >> 9 | as_uint(1.0f)) - 1.0f};
    return at;
}

/* A sum over taps, taken one at a time. */
INLINE vfloat add_tap(vfloat sum, vfloat value, int tap, vfloat t)
{
    if (INTERPOLATION != CLIMG_INTERPOLATION_CUBIC)
        return tap == 0 ? value : sum + t * (value - sum);

    const vfloat weight = cubic_weight(tap, t);
    return tap == 0 ? weight * value : sum + weight * value;
}

INLINE pixels add_taps(const image im, pixels sum, pixels values, int tap, vfloat t)
{
    FOR_EACH_CHANNEL (c, im)
        sum.channel[c] = add_tap(sum.channel[c], values.channel[c], tap, t);
    return sum;
}

INLINE encoded encode_sum(const image im, pixels sum)
{
    return encode_pixels(im, INTERPOLATION == CLIMG_INTERPOLATION_CUBIC ? saturate_pixels(im, sum) : sum);
}

#if GPU && INTERPOLATION == CLIMG_INTERPOLATION_CUBIC
/* Along each row, dot products weight the packed bytes. The rows' weights add up to 1, and so keep the bias.
 */
INLINE pixels sum_cubic_bytes(const image im, vuint words[TAPS][MOST_GATHERED_WORDS], vfloat tx, vfloat ty)
{
    vfloat across[TAPS];
    UNROLLED_FOR (i, TAPS)
        across[i] = cubic_weight(i, tx);
    pixels sum = {{0}};
    FOR_EACH_CHANNEL (c, im)
        sum.channel[c] = -SIGNED_BIAS;
    UNROLLED_FOR (j, TAPS)
        FOR_EACH_CHANNEL (c, im) {
            vuint row = as_uint(SIGNED_BIAS);
            FOR_EACH_LANE (i)
                UNROLLED_FOR (pair, 2) {
                    const uint weights = signed_weights(LANE(float, across[2 * pair], i),
                                                        LANE(float, across[2 * pair + 1], i));
                    const int first = 2 * pair * im.channels + (c & 2);
                    const uint bytes =
                        im.channels == 1
                            ? LANE(uint, words[j][0], i)
                            : pick_bytes(LANE(uint, words[j][first / 4], i),
                                         LANE(uint, words[j][LESSER(first / 4 + 1, im.channels - 1)], i),
                                         CHANNELS_OF_NEIGHBOURS(first % 4, im.channels));
                    LANE(uint, row, i) =
                        add_signed_pair(LANE(uint, row, i), weights, bytes, im.channels == 1 ? pair : c & 1);
                }
            sum.channel[c] += cubic_weight(j, ty) * as_vfloat(row);
        }
    return sum;
}
#endif

/* From the words that hold each row of taps. */
INLINE encoded interpolate(const image im, vuint words[TAPS][MOST_GATHERED_WORDS], vfloat tx, vfloat ty)
{
    if (INTERPOLATION == CLIMG_INTERPOLATION_NEAREST)
        return first_pixel(im, words[0]);
#if INTERPOLATION == CLIMG_INTERPOLATION_LINEAR
    if (im.depth == CLIMG_DEPTH_8U && (GPU || (im.channels > 1 && LANES >= 8))) {
        encoded run = {{0}};
        run.units[0] = interpolate_bytes(im.channels, words[0], words[1], tx, ty);
        return run;
    }
#elif GPU && INTERPOLATION == CLIMG_INTERPOLATION_CUBIC
    if (im.depth == CLIMG_DEPTH_8U)
        return encode_sum(im, sum_cubic_bytes(im, words, tx, ty));
#endif
    pixels sum = {{0}};
    UNROLLED_FOR (j, TAPS) {
        pixels row = {{0}};
        UNROLLED_FOR (i, TAPS)
            row = add_taps(im, row, unpack(im, words[j], 4, i * pixel_bytes(im)), i, tx);
        sum = add_taps(im, sum, row, j, ty);
    }
    return encode_sum(im, sum);
}

INLINE encoded sample_inside(const image im, vint left, vint top, vfloat tx, vfloat ty)
{
    const vint offsets = top * im.stride + left * pixel_bytes(im);
    vuint words[TAPS][MOST_GATHERED_WORDS];
    UNROLLED_FOR (j, TAPS)
        gather_words(im.bytes + j * im.stride, offsets, TAPS * pixel_bytes(im), unaligned(im).alignment,
                     words[j]);
    return interpolate(im, words, tx, ty);
}

INLINE pixels sample_near_edge(const image im, vint left, vint top, vfloat tx, vfloat ty, const border edge)
{
    pixels sum = {{0}};
#pragma unroll 1
    for (int j = 0; j < TAPS; j++) {
        const folded y = fold(top + j, im.height, edge);
        pixels row = {{0}};
        UNROLLED_FOR (i, TAPS)
            row = add_taps(im, row, gather_folded(im, fold(left + i, im.width, edge), y, edge), i, tx);
        sum = add_taps(im, sum, row, j, ty);
    }
    return sum;
}

INLINE encoded sample_anywhere(const image im, coordinates x, coordinates y, const border edge)
{
    const vint left = x.whole - TAPS_BEFORE, top = y.whole - TAPS_BEFORE;
    const vint off_image = edge.rule == CLIMG_BORDER_CONSTANT ? (left + (TAPS - 1)) | (im.width - 1 - left) |
                                                                    (top + (TAPS - 1)) | (im.height - 1 - top)
                                                              : LESSER(left, top) - NOWHERE / 2;
    pixels values;
    FOR_EACH_CHANNEL (c, im)
        values.channel[c] = edge.value[c];
    if (any_negative(~off_image)) {
        const pixels found = sample_near_edge(im, left, top, x.fraction, y.fraction, edge);
        FOR_EACH_CHANNEL (c, im)
            values.channel[c] = off_image < 0 ? values.channel[c] : found.channel[c];
    }
    return encode_sum(im, values);
}

INLINE encoded sample(const image im, coordinates x, coordinates y, const border edge)
{
    const vint left = x.whole - TAPS_BEFORE, top = y.whole - TAPS_BEFORE;
    if (any_negative(left | (im.width - TAPS - left) | top | (im.height - TAPS - top)))
        return sample_anywhere(im, x, y, edge);
    return sample_inside(im, left, top, x.fraction, y.fraction);
}

/* As sample(), from floats. Read as unsigned, the bits of a negative number or a NaN are beyond any size. */
INLINE encoded sample_at(const image im, vfloat x, vfloat y, const border edge)
{
    const int after = GREATER(TAPS - 1, 1);
    const vint outside = (as_vuint(x - TAPS_BEFORE) >= as_uint((float)max(im.width - after, 0))) |
                         (as_vuint(y - TAPS_BEFORE) >= as_uint((float)max(im.height - after, 0)));
    if (any_negative(LANES > 1 ? outside : -outside))
        return sample_anywhere(im, split_float(x), split_float(y), edge);
    const coordinates across = split_near_float(x), down = split_near_float(y);
    return sample_inside(im, across.whole - TAPS_BEFORE, down.whole - TAPS_BEFORE, across.fraction,
                         down.fraction);
}
