/* A symmetric separable average of bytes, for a CPU, in 16-bit values with 8 bits of fraction. Each row is
 * filtered down into a line, and then across it. The two samples that share a weight take one product.
 *
 *   STEP  2 keeps every other pixel and row */
#include "common/border.h"
#include "filter/byte-average-args.h"

#define CHANNELS CHANNELS_OF(src)
#define RUNS (STEP == 2 && CHANNELS == 3 ? 6 : 4) /* at a time; whole pixels if they are thinned out */
#define CHUNK (16 * RUNS)
#define MARGIN 128 /* holds MOST_CPU_RADIUS pixels */

INLINE ushort16 load_bytes(const global uchar *at)
{
    return CONVERT(ushort, AT_ANY_ADDRESS(global, uchar16, at));
}

INLINE ushort16 mean(ushort16 a, ushort16 b)
{
    return CONVERT(ushort, (CONVERT(uint, a) + CONVERT(uint, b) + 1) >> 1);
}

/* Samples `first` to `end` of row `y`, to the same places in `line`. */
INLINE void filter_down(const image in, int first, int end, int y, const AxisWeights *down, int rule,
                        ushort *line)
{
    int above[MOST_CPU_RADIUS + 1], below[MOST_CPU_RADIUS + 1];
    for (int i = 0; i <= down->radius; i++) {
        above[i] = mirror_index(rule, y - i, in.height) * in.stride;
        below[i] = mirror_index(rule, y + i, in.height) * in.stride;
    }
    for (int x = first; x < end; x += CHUNK) {
        const global uchar *at = in.bytes + x;
        UNROLLED_FOR (next, STEP)
            fetch_early(at + below[down->radius] + (next + 1) * in.stride);
        ushort16 sums[RUNS];
        UNROLLED_FOR (run, RUNS)
            sums[run] = high_product(load_bytes(at + above[0] + 16 * run) << 8, down->weights[0]);
#pragma unroll 1
        for (int i = 1; i <= down->radius; i++)
            UNROLLED_FOR (run, RUNS) {
                const ushort16 pair =
                    load_bytes(at + above[i] + 16 * run) + load_bytes(at + below[i] + 16 * run);
                sums[run] += high_product(pair << 7, down->weights[i]);
            }
        UNROLLED_FOR (run, RUNS)
            AT_ANY_ADDRESS(private, ushort16, line + x + 16 * run) = sums[run];
    }
}

INLINE void add_border(const image in, int from, int to, int rule, ushort *line)
{
    for (int x = from; x < to; x++)
        UNROLLED_FOR (c, CHANNELS)
            line[x * CHANNELS + c] = line[mirror_index(rule, x, in.width) * CHANNELS + c];
}

INLINE void filter_across(const ushort *at, const SymmetricWeights *weights, uchar16 results[RUNS / STEP])
{
    ushort16 sums[RUNS];
    UNROLLED_FOR (run, RUNS)
        sums[run] =
            high_product(AT_ANY_ADDRESS(private, ushort16, at + 16 * run), weights->across.weights[0]) +
            (ushort)weights->rounding;
#pragma unroll 1
    for (int i = 1; i <= weights->across.radius; i++)
        UNROLLED_FOR (run, RUNS)
            sums[run] += high_product(mean(AT_ANY_ADDRESS(private, ushort16, at + 16 * run - i * CHANNELS),
                                           AT_ANY_ADDRESS(private, ushort16, at + 16 * run + i * CHANNELS)),
                                      weights->across.weights[i]);
    UNROLLED_FOR (run, RUNS / STEP) {
        ushort16 kept;
        UNROLLED_FOR (lane, 16) {
            const int i = 16 * run + lane;
            LANE(ushort, kept, lane) = LANE(ushort, *sums, i / CHANNELS * STEP * CHANNELS + i % CHANNELS);
        }
        results[run] = CONVERT(uchar, kept >> 8);
    }
}

PART byte_average(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst), const SymmetricWeights weights,
                  const int rule)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int right = LESSER(TILE_X + TILE_WIDTH, row_samples(out)), radius = weights.across.radius;
    const int first = TILE_X * STEP / CHANNELS - radius, end = (right / CHANNELS - 1) * STEP + radius + 1;
    ushort room[TILE_WIDTH * STEP + 2 * MARGIN + CHUNK] VECTOR_ALIGNED;
    ushort *line = room + MARGIN - TILE_X * STEP;

    for (int y = TILE_Y; y < LESSER(TILE_Y + TILE_HEIGHT, out.height); y++) {
        filter_down(in, GREATER(first * CHANNELS & ~31, 0), LESSER(end, in.width) * CHANNELS, y * STEP,
                    &weights.down, rule, line);
        add_border(in, first, 0, rule, line);
        add_border(in, in.width, end, rule, line);

        global uchar *row = pixel_address(out, 0, y);
        for (int x = TILE_X; x < right; x += CHUNK / STEP) {
            uchar16 results[RUNS / STEP];
            filter_across(line + x * STEP, &weights, results);
            fetch_early(row + x + out.stride);
            if (x + CHUNK / STEP <= right) {
                UNROLLED_FOR (run, RUNS / STEP)
                    AT_ANY_ADDRESS(global, uchar16, row + x + 16 * run) = results[run];
            } else {
                for (int i = 0; i < right - x; i++)
                    row[x + i] = LANE(uchar, *results, i);
            }
        }
    }
}
