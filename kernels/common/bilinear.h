/* Linear interpolation of 8-bit pixels, which stay packed in their words. Weights are in units of 2^-16.
 *
 *   interpolate_bytes  the pixel at (tx, ty) among four, from the words that hold the upper and the lower two
 */
#include "common/image.h"

/* A weight of 1, less one unit so that it fits 16 bits. */
#define WHOLE_WEIGHT 0xffff

#if GPU
/* A half, and what is lost because the weights are one short. */
#define ROUNDING_START 0x8100
/* For pick_bytes(): the third byte of each of two sums, which is its whole part. */
#define WHOLE_PARTS 0x3362

/* Two whole weights that add up to `total`, as the halves of a word. */
INLINE vuint share_weight(vint whole_total, vfloat total, vfloat t)
{
    return as_vuint(whole_total) +
           (as_vuint(fma(total, t, (vfloat)ROUNDING_BIAS)) - as_uint(ROUNDING_BIAS)) * 0xffff;
}

/* Channel `c` of two neighbours, in the low half of the word if it is even, and otherwise the high. */
INLINE uint channel_pair(const int channels, const vuint *words, int lane, const int c)
{
    const uint first = LANE(uint, words[0], lane), last = channels > 2 ? LANE(uint, words[1], lane) : 0;
    return channels == 1 ? first : pick_bytes(first, last, CHANNELS_OF_NEIGHBOURS(c & 2, channels));
}

INLINE vuint interpolate_bytes(const int channels, const vuint *upper, const vuint *lower, vfloat tx,
                               vfloat ty)
{
    const vint whole_below = round_to_int(ty * WHOLE_WEIGHT);
    const vfloat below = CONVERT(float, whole_below);
    const vuint above_weights = share_weight(WHOLE_WEIGHT - whole_below, WHOLE_WEIGHT - below, tx);
    const vuint below_weights = share_weight(whole_below, below, tx);
    vuint units;
    FOR_EACH_LANE (i) {
        uint sums[4] = {0};
        UNROLLED_UP_TO (c, channels, 4) {
            sums[c] = add_weighted_pair(ROUNDING_START, LANE(uint, above_weights, i),
                                        channel_pair(channels, upper, i, c), c & 1);
            sums[c] = add_weighted_pair(sums[c], LANE(uint, below_weights, i),
                                        channel_pair(channels, lower, i, c), c & 1);
        }
        const uint low = channels == 1 ? sums[0] >> 16 : pick_bytes(sums[0], sums[1], WHOLE_PARTS);
        LANE(uint, units, i) =
            channels <= 2 ? low : pick_bytes(low, pick_bytes(sums[2], sums[3], WHOLE_PARTS), LOW_HALVES);
    }
    return units;
}
#else
INLINE ushort16 weight_twice(float8 t)
{
    const int8 weight = __builtin_convertvector(t * WHOLE_WEIGHT, int8);
    return as_ushort16(weight | weight << 16);
}

INLINE vuint right_neighbour(const int channels, const vuint *words)
{
    return channels == 4   ? words[1]
           : channels == 3 ? words[0] >> 24 | words[1] << 8
                           : words[0] >> 8 * channels;
}

/* A pixel's even bytes and its odd ones are two pairs of 16-bit values. */
INLINE vuint interpolate_bytes(const int channels, const vuint *upper, const vuint *lower, vfloat tx,
                               vfloat ty)
{
    const vuint taps[4] = {upper[0], right_neighbour(channels, upper), lower[0],
                           right_neighbour(channels, lower)};
    vuint units;
    UNROLLED_FOR (part, LANES / 8) {
        const ushort16 right = weight_twice(LANE(float8, tx, part)),
                       below = weight_twice(LANE(float8, ty, part));
        ushort16 even = 0x84, odd = 0x84; /* a half, and what the products lose */
        UNROLLED_FOR (i, 4) {
            const ushort16 weight = high_product(i % 2 ? right : ~right, i / 2 ? below : ~below);
            even += high_product(LANE(ushort16, taps[i], part) << 8, weight);
            odd += high_product(LANE(ushort16, taps[i], part) & (ushort)0xff00, weight);
        }
        LANE(ushort16, units, part) = even >> 8 | (odd & (ushort)0xff00);
    }
    return units & low_bytes(channels);
}
#endif
