/* A small separable average of bytes, for a GPU. An item filters across with dot products of four bytes, and
 * carries the sums down its columns in registers.
 *
 *   RADIUS  1, 2 or 4
 *   STEP    2 keeps every other pixel and row
 *   QUADS   source pixels across an item, in fours
 *   RAGGED  whether a row may end inside an item */
#include "common/border.h"
#include "common/halo.h"
#include "filter/byte-average-args.h"

#define CHANNELS CHANNELS_OF(src)
#define TAPS (2 * RADIUS + 1)
#define QUAD_BYTES (4 * CHANNELS)
#define SOURCE_BYTES (QUADS * QUAD_BYTES)
#define OUTPUTS (SOURCE_BYTES / STEP)
#define ROWS (TILE_HEIGHT / GROUP_HEIGHT)
#define SOURCE_ROWS ((ROWS - 1) * STEP + TAPS)
#define AHEAD (RADIUS == 1 ? SOURCE_ROWS : 4)
#define ROW_WORDS ((QUADS + 2) * CHANNELS)

/* The item's quads, and one on each side. */
INLINE void load_row(const image in, int x, int y, int rule, uint words[ROW_WORDS])
{
    const global uchar *at = in.bytes + (max(mirror_index(rule, y, in.height), 0) * in.stride + x);
    read_words_with_halo(at, x == 0, SOURCE_BYTES, QUAD_BYTES, in.alignment, words);
}

/* One channel of a quad. Neighbouring channels share the first step. */
INLINE uint channel_of(const uint *quad, const int c)
{
    if (CHANNELS <= 2)
        return CHANNELS == 1 ? quad[0] : pick_bytes(quad[0], quad[1], 0x6420 + 0x1111 * c);
    uint halves[2];
    UNROLLED_FOR (h, 2) {
        const int word = 2 * h * CHANNELS / 4, byte = 2 * h * CHANNELS % 4 + (c & 2);
        halves[h] = pick_bytes(quad[word], quad[word + 1], CHANNELS_OF_NEIGHBOURS(byte, CHANNELS) & 0x7777);
    }
    return pick_bytes(halves[0], halves[1], c & 1 ? 0x7632 : 0x5410);
}

/* Puts the border into quad `q` of a channel, where the row ends `left` pixels from the item's first. The
 * choices of bytes are the same for every row and channel. */
INLINE uint end_row(const uint *quads, const int q, int left, int rule)
{
    uint earlier = 0, own = 0;
    UNROLLED_FOR (byte, 4) {
        const int place = max(mirror_index(rule, 4 * q + byte, left + 4) - 4 * (q - 2), 0);
        earlier |= (place & 7) << 4 * byte;
        own |= (place < 8 ? byte : place - 4) << 4 * byte;
    }
    return pick_bytes(pick_bytes(quads[GREATER(q - 2, 0)], quads[q - 1], earlier), quads[q], own);
}

INLINE void filter_across(const uint *words, bool first, int left, int rule, const ByteWeights weights,
                          float *sums)
{
    int reversed = 0, turned_back = 0;
    UNROLLED_FOR (i, 4) {
        reversed |= mirrored(rule, 4 - i) << 4 * i;
        turned_back |= (7 - mirrored(rule, i + 1)) << 4 * i;
    }
    UNROLLED_FOR (c, CHANNELS) {
        uint quads[QUADS + 2];
        UNROLLED_FOR (q, QUADS + 2)
            quads[q] = channel_of(words + q * CHANNELS, c);
        quads[0] = first ? pick_bytes(quads[1], quads[2], reversed) : quads[0];
        if (RAGGED) {
            UNROLLED_FOR (q, QUADS + 1)
                quads[q + 1] = end_row(quads, q + 1, left, rule);
        } else if (left == 4 * QUADS) {
            quads[QUADS + 1] = pick_bytes(quads[QUADS - 1], quads[QUADS], turned_back);
        }

        UNROLLED_FOR (i, OUTPUTS / CHANNELS) {
            const int quad = i * STEP / 4, place = i * STEP % 4;
            uint sum = as_uint(ACROSS_BIAS);
            UNROLLED_FOR (k, 3)
                if (k == 1 || (k == 0 ? place - RADIUS < 0 : place + RADIUS > 3))
                    sum = add_weighted_bytes(sum, weights.across[place][k], quads[quad + k]);
            sums[i * CHANNELS + c] = as_float(sum);
        }
    }
}

INLINE void store_row(const image out, int x, int y, const float *sums)
{
    uint bits[OUTPUTS], words[OUTPUTS / 4];
    UNROLLED_FOR (i, OUTPUTS)
        bits[i] = as_uint(sums[i]);
    UNROLLED_FOR (i, OUTPUTS / 4)
        words[i] = pack_byte_of_each(bits + 4 * i, 1);
    global uchar *at = out.bytes + (y * out.stride + x);
    if (y < out.height && (!RAGGED || x + OUTPUTS <= row_samples(out)))
        write_words(at, OUTPUTS, out.alignment, words);
    else if (y < out.height)
        UNROLLED_FOR (i, OUTPUTS - 1)
            if (x + i < row_samples(out))
                at[i] = words[i / 4] >> i % 4 * 8;
}

PART byte_average(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst), const ByteWeights weights,
                  const int rule)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, OUTPUTS, ROWS, row_samples(out), out.height) {
        uint words[SOURCE_ROWS][ROW_WORDS];
        float across[SOURCE_ROWS][OUTPUTS];
        /* Each row is asked for AHEAD rows before it is needed. */
        UNROLLED_FOR (turn, SOURCE_ROWS + AHEAD) {
            if (turn < SOURCE_ROWS)
                load_row(in, x * STEP, y * STEP - RADIUS + turn, rule, words[turn]);
            const int j = turn - AHEAD, top = j - (TAPS - 1);
            if (j >= 0)
                filter_across(words[j], x == 0, in.width - x * STEP / CHANNELS, rule, weights, across[j]);
            if (top < 0 || top % STEP)
                continue;
            float sums[OUTPUTS];
            UNROLLED_FOR (i, OUTPUTS) {
                sums[i] = weights.start;
                UNROLLED_FOR (tap, TAPS)
                    sums[i] = fma(weights.down[tap], across[top + tap][i], sums[i]);
            }
            store_row(out, x, y + top / STEP, sums);
        }
    }
}
