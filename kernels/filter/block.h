/* Stores the results of a block: a run in each of ROWS rows. Only a block that leaves the image pays for
 * checks. */
#include "common/image.h"

INLINE bool block_is_inside(const image im, int x, int y, const int lanes)
{
    return x + lanes <= row_samples(im) && y + ROWS <= im.height;
}

#if GPU
/* `words` holds the block's samples as they are stored. */
INLINE void store_block_words(const image im, int x, int y, const uint *words)
{
    const int bytes = LANES * sample_bytes(im);
    if (block_is_inside(im, x, y, LANES)) {
        UNROLLED_FOR (r, ROWS)
            write_words(pixel_address(as_samples(im), x, y + r), bytes, im.alignment, words + r * bytes / 4);
        return;
    }
    UNROLLED_FOR (r, ROWS)
        write_first_bytes(pixel_address(as_samples(im), x, y + r), sample_bytes(im), bytes / 4,
                          words + r * bytes / 4,
                          y + r < im.height ? LESSER(LANES, row_samples(im) - x) * sample_bytes(im) : 0);
}

/* Each sample is in the low bits of its lane, whatever lies above. */
INLINE void store_block_bits(const image im, int x, int y, const vuint bits[ROWS])
{
    uint words[ROWS * LANES];
    UNROLLED_FOR (i, ROWS * LANES * sample_bytes(im) / 4) {
        uint lanes[4];
        UNROLLED_FOR (k, 4 / sample_bytes(im))
            lanes[k] = LANE(uint, *bits, i * 4 / sample_bytes(im) + k);
        if (sample_bytes(im) == 1)
            words[i] = pack_byte_of_each(lanes, 0);
        else
            words[i] = sample_bytes(im) == 2 ? pick_bytes(lanes[0], lanes[1], LOW_HALVES) : lanes[0];
    }
    store_block_words(im, x, y, words);
}
#else
/* Each sample is at the start of a lane of `lane_bytes`. */
INLINE void store_part_of_block(const image im, int x, int y, const int lanes, const int lane_bytes,
                                const uchar *block)
{
    const int rows = LESSER(ROWS, im.height - y), samples = LESSER(lanes, row_samples(im) - x);
#pragma unroll 1
    for (int r = 0; r < rows; r++) {
        global uchar *at = pixel_address(as_samples(im), x, y + r);
#pragma unroll 1
        for (int i = 0; i < samples; i++)
            UNROLLED_FOR (byte, sample_bytes(im))
                at[i * sample_bytes(im) + byte] = block[(r * lanes + i) * lane_bytes + byte];
    }
}

INLINE void store_block_bits(const image im, int x, int y, const vuint bits[ROWS])
{
    if (block_is_inside(im, x, y, LANES)) {
        UNROLLED_FOR (r, ROWS)
            write_units(pixel_address(as_samples(im), x, y + r), sample_bytes(im), 1, im.alignment, &bits[r]);
        return;
    }
    vuint indexable[ROWS];
    UNROLLED_FOR (r, ROWS)
        indexable[r] = bits[r];
    store_part_of_block(im, x, y, LANES, sizeof(uint), (const uchar *)indexable);
}
#endif

INLINE vuint rounded_bits(const image im, vfloat value)
{
    /* A GPU limits a product to 0..1 at no cost. */
    if (GPU && im.depth == CLIMG_DEPTH_8U)
        return as_vuint(limit(value * (1.0f / 255), 0, 1) * 255 + ROUNDING_BIAS);
    return encode(im, saturate(im, value));
}

/* Rounds and saturates. */
INLINE void store_block(const image im, int x, int y, const vfloat values[ROWS])
{
    vuint bits[ROWS];
    UNROLLED_FOR (r, ROWS)
        bits[r] = rounded_bits(im, values[r]);
    store_block_bits(im, x, y, bits);
}
