/* The median of a window of any size, for integer samples. The source is padded. */
#define RANKS_ARE_COUNTED 1
#include "filter/ranks.h"

#if NARROW_RANKS
typedef ushort vcount __attribute__((ext_vector_type(RANKS)));
typedef stored rank;
#define COUNT_OF(ranks) __builtin_convertvector(ranks, vcount)
#define RANKS_OF(counts) __builtin_convertvector(counts, vrank)
#else
typedef vint vcount;
#define COUNT_OF
#define RANKS_OF
#endif

/* For each of a block's rows, how many samples of its window are below its bound. */
INLINE void count_below(const image in, int x, int y, int2 size, const vrank bounds[ROWS],
                        vcount totals[ROWS])
{
    UNROLLED_FOR (r, ROWS)
        totals[r] = 0;
    for (int j = 0; j < size.y + ROWS - 1; j++) {
        vrank in_row[ROWS] = {0};
        for (int i = 0; i < size.x; i++) {
            const vrank values = load_ranks(unaligned(as_samples(in)), x + i * in.channels, y + j);
            UNROLLED_FOR (r, ROWS)
                in_row[r] = values < bounds[r] ? in_row[r] + (vrank)1 : in_row[r];
        }
        UNROLLED_FOR (r, ROWS)
            if (j >= r && j < r + size.y)
                totals[r] += COUNT_OF(in_row[r]);
    }
}

/* From the highest bit down, each is set if that leaves no more than half of the window below. */
KERNEL median_by_bits(IMAGE_ARG(src), IMAGE_ARG(dst), const int2 size)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int bits = in.depth == CLIMG_DEPTH_10U ? 10 : 8 * SAMPLE_BYTES;
    FOR_EACH_BLOCK (x, y, RANKS, ROWS, row_samples(out), out.height) {
        vrank medians[ROWS], bounds[ROWS];
        vcount below[ROWS];
        UNROLLED_FOR (r, ROWS)
            medians[r] = (rank)(IS_SIGNED ? SHRT_MIN : 0);
#pragma unroll 1
        for (int bit = bits - 1; bit >= low_bits(in); bit--) {
            UNROLLED_FOR (r, ROWS)
                bounds[r] = medians[r] + (vrank)(rank)(1 << bit);
            count_below(in, x, y, size, bounds, below);
            UNROLLED_FOR (r, ROWS)
                medians[r] =
                    RANKS_OF(below[r] > (vcount)(size.x * size.y / 2)) != (vrank)0 ? medians[r] : bounds[r];
        }
        store_ranks(out, x, y, medians);
    }
}
