/* The host turns an image upside down by negating its stride, so these two make every flip and quarter turn.
 */
#include "geometry/spans.h"
#include "geometry/transpose.h"

/* On a CPU, widening small pixels to a lane each would cost more than moving them, so several stay packed in
 * each lane. */
INLINE int pixels_in_lane(const image im)
{
    return !GPU && pixel_bytes(im) <= 2 ? 4 / pixel_bytes(im) : 1;
}

#ifdef KERNEL_mirror
INLINE vuint reversed(vuint units)
{
    vuint result;
    FOR_EACH_LANE (i)
        LANE(uint, result, i) = LANE(uint, units, LANES - 1 - i);
    return result;
}

INLINE void mirror_words(const image in, const image out, int from, int x, int y)
{
    vuint words;
    read_units(pixel_address(in, from, y), 4, 1, 1, &words);
    words = pixel_bytes(in) == 2
                ? words << 16 | words >> 16
                : words << 24 | (words << 8 & 0xff0000) | (words >> 8 & 0xff00) | words >> 24;
    words = reversed(words);
    write_units(pixel_address(out, x, y), 4, 1, 1, &words);
}

INLINE void mirror_run(const image in, const image out, int from, int x, int y)
{
    encoded run = load_encoded(in, from, y);
    FOR_EACH_UNIT (u, in)
        run.units[u] = reversed(run.units[u]);
    store_encoded(out, x, y, run);
}

/* WHOLE_RUNS says that the width is a multiple of LANES. */
KERNEL mirror(IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = WHOLE_RUNS ? IMAGE(src) : unaligned(IMAGE(src)), out = IMAGE(dst);
    const int step = pixels_in_lane(in) * LANES;
    FOR_EACH_BLOCK (x, y, SPAN, 1, out.width, out.height)
        if (x + SPAN <= out.width) {
            UNROLLED_FOR (i, SPAN / step) {
                const int to = x + i * step, from = in.width - to - step;
                fetch_early(pixel_address(in, from, y + 1));
                if (step > LANES)
                    mirror_words(in, out, from, to, y);
                else
                    mirror_run(in, out, from, to, y);
            }
        } else {
            for (int at = x; at < out.width; at += LANES)
                store_encoded(out, at, y,
                              gather_encoded(in, limit_int(in.width - 1 - at - lane_numbers(), 0, SPAN), y));
        }
}
#endif

#ifdef KERNEL_transpose
/* Exchanges the odd fields of `bits` bits in `a` with the even ones in `b`. */
INLINE void exchange(vuint *a, vuint *b, const int bits)
{
    const vuint change = (*a >> bits ^ *b) & (bits == 8 ? 0x00ff00ff : 0x0000ffff);
    *a ^= change << bits;
    *b ^= change;
}

/* A whole block of pixels_in_lane() times LANES a side: first within words, and then between them. */
INLINE void transpose_words(const image in, const image out, int x, int y)
{
    const int count = pixels_in_lane(in);
    vuint blocks[4][LANES];
    FOR_EACH_LANE (i) {
        UNROLLED_FOR (k, count) {
            fetch_early(pixel_address(in, y, x + i * count + k) + 64);
            read_units(pixel_address(in, y, x + i * count + k), 4, 1, 1, &blocks[k][i]);
        }
        UNROLLED_FOR (k, count / 2)
            exchange(&blocks[k][i], &blocks[k + count / 2][i], 16);
        UNROLLED_FOR (k, count / 4 * 2)
            exchange(&blocks[2 * k][i], &blocks[2 * k + 1][i], 8);
    }
    UNROLLED_FOR (k, count) {
        transpose_block(blocks[k]);
        FOR_EACH_LANE (i) {
            fetch_early(pixel_address(out, x, y + i * count + k) + 64);
            write_units(pixel_address(out, x, y + i * count + k), 4, 1, 1, &blocks[k][i]);
        }
    }
}

/* A block of LANES a side, which may pass the edges. */
INLINE void transpose_runs(const image in, const image out, int x, int y)
{
    encoded rows[LANES];
    FOR_EACH_LANE (i) {
        /* A CPU's prefetcher follows the accesses to neither image. */
        fetch_early(pixel_address(in, y, x + i) + 64);
        fetch_early(pixel_address(out, x, y + i + LANES));
        rows[i] = load_encoded(in, y, LESSER(x + i, in.height - 1));
    }
    FOR_EACH_UNIT (u, in) {
        vuint block[LANES];
        FOR_EACH_LANE (i)
            block[i] = rows[i].units[u];
        transpose_block(block);
        FOR_EACH_LANE (i)
            rows[i].units[u] = block[i];
    }
    FOR_EACH_LANE (i)
        if (y + i < out.height)
            store_encoded(out, x, y + i, rows[i]);
}

KERNEL transpose(IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int count = pixels_in_lane(in), side = count * LANES;
    FOR_EACH_BLOCK (x, y, side, side, out.width, out.height)
        if (count > 1 && x + side <= out.width && y + side <= out.height)
            transpose_words(in, out, x, y);
        else
#pragma unroll 1
            for (int i = 0; i < count * count; i++)
                if (x + i % count * LANES < out.width && y + i / count * LANES < out.height)
                    transpose_runs(in, out, x + i % count * LANES, y + i / count * LANES);
}
#endif
