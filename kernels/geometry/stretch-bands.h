/* stretch.h for a CPU, which cannot gather cheaply. A tile is a strip of `strip` output pixels, taken in
 * bands of LANES rows. A band is filtered down and transposed, so that a vector holds a column. Filtering
 * across then needs only whole vectors, and a second transposition gives rows again. */
#include "geometry/transpose.h"

#define TAPS_ALONG(axis) (TAPS ? TAPS : (axis).taps)
#if TAPS
#define FOR_EACH_TAP(tap, axis) UNROLLED_FOR (tap, TAPS)
#else
#define FOR_EACH_TAP(tap, axis) for (int tap = 0; tap < (axis).taps; tap++)
#endif

/* One tap of LANES outputs. */
typedef struct {
    vint offset; /* in bytes */
    vfloat weight;
} tap_entry;

/* For source pixels up to `last`, where pixel `origin` has offset 0 and the next has `step`. */
INLINE void list_taps(tap_entry *list, const axis along, vint outputs, int last, int origin, int step)
{
    vfloat phase, total = 0;
    const vint first = first_tap(along, outputs, &phase);
    FOR_EACH_TAP (tap, along) {
        list[tap].offset = (INSIDE(first + tap, (vint)last) - origin) * step;
        list[tap].weight = tap_weight(along, tap, phase);
        total += list[tap].weight;
    }
    if (NORMALISES)
        FOR_EACH_TAP (tap, along)
            list[tap].weight /= total;
}

/* That share the addresses and weights of a row. */
#define BLOCKS 4

/* Gives each of `count` samples from `start` a vector, with a lane for each row of the band. */
INLINE void filter_down(const image in, const axis down, const tap_entry *rows, int start, int count,
                        vuint *columns)
{
    for (int done = 0; done < count; done += BLOCKS * LANES) {
#pragma unroll 1
        for (int row = 0; row < LANES; row++) {
            vfloat sums[BLOCKS];
            UNROLLED_FOR (i, BLOCKS)
                sums[i] = EMPTY_SUM;
            FOR_EACH_TAP (tap, down) {
                image source = as_samples(in);
                source.bytes = pixel_address(source, start + done, 0) + LANE(int, rows[tap].offset, row);
                if (tap == TAPS_ALONG(down) - 1 || !TAPS)
                    fetch_early(source.bytes + 256);
                UNROLLED_FOR (i, BLOCKS)
                    sums[i] = add_weighted(sums[i], load_weighted_samples(source, i * LANES, 0),
                                           LANE(float, rows[tap].weight, row));
            }
            UNROLLED_FOR (i, BLOCKS)
                columns[done + i * LANES + row] = as_vuint(sums[i]);
        }
        UNROLLED_FOR (i, BLOCKS)
            transpose_block(columns + done + i * LANES);
    }
}

/* Gives each word of `count` output pixels a vector. They are taken in the fewest that fill whole words. */
INLINE void filter_across(const image out, const axis across, const tap_entry *list, int count,
                          const vuint *columns, vuint *words)
{
    const int together = 4 / common_alignment(pixel_bytes(out), 4), samples = together * out.channels;
    for (uint x = 0; x < count; x += together) {
        const tap_entry *taps = list + x / LANES * TAPS_ALONG(across);
        vfloat sums[12];
        UNROLLED_FOR (i, samples)
            sums[i] = EMPTY_SUM;
        FOR_EACH_TAP (tap, across)
            UNROLLED_FOR (i, samples) {
                const size_t lane = (size_t)(x % LANES) + i / out.channels;
                const vfloat *pixel =
                    (const vfloat *)((const char *)columns + LANE(int, taps[tap].offset, lane));
                sums[i] = add_weighted(sums[i], pixel[i % out.channels], LANE(float, taps[tap].weight, lane));
            }
        unweigh_by_alpha(out, sums);
        const int in_word = 4 / sample_bytes(out);
        UNROLLED_FOR (word, samples / in_word) {
            vuint packed = 0;
            UNROLLED_FOR (i, in_word)
                packed |= encode(out, finish(out, sums[word * in_word + i])) << i * 32 / in_word;
            *words++ = packed;
        }
    }
}

INLINE void store_band(const image out, int x, int y, int bytes, vuint *words)
{
    const int rows = LESSER(out.height - y, LANES);
    for (int done = 0; done < bytes; done += sizeof(vuint), words += LANES) {
        global uchar *at = pixel_address(out, x, y) + done;
        transpose_block(words);
        if (rows == LANES && done + sizeof(vuint) <= bytes) {
            FOR_EACH_LANE (row) {
                fetch_early(at + row * out.stride + 256);
                write_units(at + row * out.stride, 4, 1, 1, &words[row]);
            }
        } else {
            for (int row = 0; row < rows; row++)
                for (int i = 0; i < LESSER(bytes - done, (int)sizeof(vuint)); i++)
                    at[row * out.stride + i] = LANE(uchar, words[row], i);
        }
    }
}

typedef struct {
    tap_entry taps_across[MOST_ENTRIES], taps_down[MOST_ENTRIES];
    vuint columns[MOST_SAMPLES], words[MOST_SAMPLES];
} group_memory;

/* The host sees to it that a strip fits MOST_SAMPLES on both sides, and its taps MOST_ENTRIES. */
PART stretch_bands(const int2 tile_index, SHARED group_memory *shared, IMAGE_ARG(src), IMAGE_ARG(dst),
                   const axis across, const axis down, const int strip)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int x = TILE_X * strip, count = LESSER(strip, out.width - x);
    const int left = clamp(first_tap_of(across, x), 0, in.width - 1);
    const int right = clamp(first_tap_of(across, x + count - 1) + across.taps - 1, 0, in.width - 1);

    tap_entry *taps_across = shared->taps_across, *taps_down = shared->taps_down;
    for (int i = 0; i < count; i += LANES)
        list_taps(taps_across + i / LANES * TAPS_ALONG(across), across,
                  x + LESSER(i + lane_numbers(), count - 1), in.width - 1, left, in.channels * sizeof(vuint));

    vuint *columns = shared->columns, *words = shared->words;
    FOR_EACH_STEP (y, TILE_Y, 0, LANES, TILE_HEIGHT, out.height) {
        list_taps(taps_down, down, y + lane_numbers(), in.height - 1, 0, in.stride);
        filter_down(in, down, taps_down, left * in.channels, (right + 1 - left) * in.channels, columns);
        filter_across(out, across, taps_across, count, columns, words);
        store_band(out, x, y, count * pixel_bytes(out), words);
    }
}
