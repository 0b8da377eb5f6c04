/* Sobel's or Scharr's derivative of X_ORDER and Y_ORDER, alone or combined with its transpose. The weights
 * are known at compile time, since most are 0 or 1. */
#include "filter/block.h"
#include "filter/keep.h"
#include "filter/tile.h"

#define SINGLE 0 /* Combination */
#define SUM 1
#define LENGTH 2
#define FILTERS (COMBINATION == SINGLE ? 1 : 2)

/* The sums of 16-bit samples outgrow a float. Those of bytes fit 16 bits up to an aperture of 5. */
#define SMALL_SUMS (SAMPLE_BYTES == 1 && APERTURE <= 5)
#if SAMPLE_BYTES == 2
typedef vint vsum;
#elif SMALL_SUMS && !GPU
typedef VECTOR(short) vsum;
#else
typedef vfloat vsum;
#endif

INLINE vsum window_terms(const image in, const SHARED stored *window, const int column, const int row)
{
#if SAMPLE_BYTES == 2
    return window_integers(in, window, column, row);
#elif SMALL_SUMS && !GPU
    return CONVERT(short, window_integers(in, window, column, row));
#elif SMALL_SUMS
    /* Each is 2^15 too great, which cancels, since a derivative's weights add up to 0. */
    return as_vfloat(window_bits(window, column, row, as_uint(0x1p15f), 1));
#else
    return window_values(in, window, column, row);
#endif
}

/* As cv::getDerivKernels: differences of neighbours, `order` times, and their sums for the rest. */
INLINE int weight(const int order, const int tap)
{
    if (order == 0 && APERTURE == 1)
        return tap == 1;
    if (order == 0 && APERTURE < 0)
        return tap == 1 ? 10 : 3;
    int weights[SIDE] = {1};
    UNROLLED_FOR (step, SIDE - 1)
        UNROLLED_FOR (back, SIDE) {
            const int i = SIDE - 1 - back;
            weights[i] = (i ? weights[i - 1] : 0) + (step < order ? -weights[i] : weights[i]);
        }
    return weights[tap];
}

/* Adding to -0 is no operation, even for floats. */
INLINE vsum derive(const int order, const vsum *terms)
{
    vsum sum = -(vsum)0;
    UNROLLED_FOR (tap, SIDE)
        if (weight(order, tap))
            sum += (vsum)weight(order, tap) * terms[tap];
    return sum;
}

/* Half of the weights of a Laplacian's smallest squares are 0, so those are best taken whole. */
INLINE vsum sum_square(const vsum terms[][SIDE])
{
    vsum sum = -(vsum)0;
    UNROLLED_FOR (j, SIDE)
        UNROLLED_FOR (i, SIDE) {
            const int both =
                weight(X_ORDER, i) * weight(Y_ORDER, j) + weight(Y_ORDER, i) * weight(X_ORDER, j);
            if (both)
                sum += (vsum)both * terms[j][i];
        }
    return sum;
}

INLINE vfloat combine(const vsum sums[FILTERS])
{
    const vfloat first = CONVERT(float, sums[0]), last = CONVERT(float, sums[FILTERS - 1]);
    if (COMBINATION == LENGTH)
        return sqrt(first * first + last * last);
    return COMBINATION == SUM ? CONVERT(float, sums[0] + sums[FILTERS - 1]) : first;
}

KERNEL differentiate(TILED_ARGS, const float scale, const float delta, const uint kept_channels)
{
    LOAD_TILE();
    FOR_EACH_BLOCK (x, y, LANES, ROWS, row_samples(out), out.height) {
        const SHARED stored *window = window_at(tile, in, x, y);
        vsum terms[ROWS + SIDE - 1][SIDE], across[FILTERS][ROWS + SIDE - 1];
        UNROLLED_FOR (j, ROWS + SIDE - 1) {
            UNROLLED_FOR (i, SIDE)
                terms[j][i] = window_terms(in, window, i, j);
            UNROLLED_FOR (f, FILTERS)
                across[f][j] = derive(f ? Y_ORDER : X_ORDER, terms[j]);
        }

        vfloat results[ROWS];
        UNROLLED_FOR (r, ROWS) {
            vsum sums[FILTERS];
            UNROLLED_FOR (f, FILTERS)
                sums[f] = derive(f ? X_ORDER : Y_ORDER, &across[f][r]);
            const vfloat derivative =
                COMBINATION == SUM && REACH == 1 ? CONVERT(float, sum_square(&terms[r])) : combine(sums);
            const vfloat result = derivative * scale + delta;
            results[r] = keep_channels(in, x, kept_channels, window_values(in, window, REACH, r + REACH),
                                       ABSOLUTE ? absolute(result) : result);
        }
        store_block(out, x, y, results);
    }
}
