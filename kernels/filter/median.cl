/* The median of 3x3, 5x5 or 7x7 pixels. Each row of a window is sorted once, for all the outputs that share
 * it. */
#include "filter/ranks.h"

INLINE void order(vrank *low, vrank *high)
{
    const vrank least = lesser(*low, *high);
    *high = greater(*low, *high);
    *low = least;
}

/* Sorting networks with the fewest exchanges: each digit pair is the two places of one. */
#if SIDE == 3
#define EXCHANGES 0x01, 0x12, 0x01
#elif SIDE == 5
#define EXCHANGES 0x03, 0x14, 0x02, 0x13, 0x01, 0x24, 0x12, 0x34, 0x23
#else
#define EXCHANGES \
    0x06, 0x23, 0x45, 0x02, 0x14, 0x36, 0x01, 0x25, 0x34, 0x12, 0x46, 0x23, 0x45, 0x12, 0x34, 0x56
#endif

INLINE void sort_row(vrank row[SIDE])
{
    const uchar exchanges[] = {EXCHANGES};
    UNROLLED_FOR (i, sizeof exchanges)
        order(&row[exchanges[i] >> 4], &row[exchanges[i] & 15]);
}

#if REACH == 1
INLINE vrank middle(vrank a, vrank b, vrank c)
{
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* Of the windows that start in rows `first` and `first` + 1. */
INLINE void two_medians(const vrank rows[][SIDE], const int first, vrank medians[ROWS])
{
    const vrank *upper = rows[first + 1], *lower = rows[first + 2];
    UNROLLED_FOR (r, 2) {
        const vrank *own = rows[first + 3 * r];
        medians[first + r] =
            middle(greater(greater(upper[0], lower[0]), own[0]), middle(upper[1], lower[1], own[1]),
                   lesser(lesser(upper[2], lower[2]), own[2]));
    }
}
#else
#define LONGEST_LIST (2 * SIDE * (REACH - 1))

/* Batcher's merge of two sorted lists, of which `b` is made as long as `a` with infinities. The compiler
 * drops what leads to no result. */
INLINE void merge(const vrank *a, const int count, const vrank *b, const int b_count, vrank *merged)
{
    bool is_infinite[2 * LONGEST_LIST];
    UNROLLED_FOR (i, LONGEST_LIST)
        if (i < count) {
            is_infinite[2 * i] = false;
            is_infinite[2 * i + 1] = i >= b_count;
            merged[2 * i] = i < b_count ? lesser(a[i], b[i]) : a[i];
            merged[2 * i + 1] = i < b_count ? greater(a[i], b[i]) : a[i];
        }
    UNROLLED_FOR (pass, 5)
        UNROLLED_FOR (i, LONGEST_LIST) {
            const int low = 2 * i + 1, high = low + (32 >> pass) - 1;
            if (high >= 2 * count || is_infinite[high])
                continue;
            if (is_infinite[low])
                merged[low] = merged[high];
            else
                order(&merged[low], &merged[high]);
            is_infinite[high] = is_infinite[low];
            is_infinite[low] = false;
        }
}

/* Of the windows that start in rows `first` and `first` + 1, which have all rows but one in common. The
 * merges that the block's other two windows need too are made once. */
INLINE void two_medians(const vrank rows[][SIDE], const int first, vrank medians[ROWS])
{
    vrank pairs[REACH][2 * SIDE], four[4 * SIDE], six[8 * SIDE];
    UNROLLED_FOR (i, REACH) {
        const int row = first ? 3 + 2 * i : 2 * (REACH - i) - 1;
        merge(rows[row], SIDE, rows[row + 1], SIDE, pairs[i]);
    }
    merge(pairs[first ? 0 : 1], 2 * SIDE, pairs[first ? 1 : 0], 2 * SIDE, four);
    if (REACH == 3)
        merge(four, 4 * SIDE, pairs[REACH - 1], 2 * SIDE, six);

    const vrank *middle = (REACH == 3 ? six : four) + SIDE * SIDE / 2;
    UNROLLED_FOR (r, 2) {
        medians[first + r] = *middle;
        UNROLLED_FOR (i, SIDE)
            medians[first + r] =
                lesser(medians[first + r], greater(middle[-1 - i], rows[first + SIDE * r][i]));
    }
}
#endif

/* ROWS is 4. */
KERNEL median(TILED_ARGS)
{
    LOAD_TILE();
    FOR_EACH_BLOCK (x, y, RANKS, ROWS, row_samples(out), out.height) {
        const SHARED stored *window = window_at(tile, in, x, y);
        vrank rows[ROWS + SIDE - 1][SIDE], medians[ROWS];
        UNROLLED_FOR (j, ROWS + SIDE - 1) {
            UNROLLED_FOR (i, SIDE)
                rows[j][i] = window_ranks(window, i, j);
            sort_row(rows[j]);
        }
        two_medians(rows, 0, medians);
        two_medians(rows, 2, medians);
        store_ranks(out, x, y, medians);
    }
}
