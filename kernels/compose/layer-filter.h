/* Scaling a plane by any factor with one build, which lets a layer change size without a pause.
 *
 * A group makes a band of LANES rows. It filters the plane's columns down into its memory, where a vector
 * holds one sample of each of the band's rows. Filtering across then takes whole vectors, and gives each item
 * square blocks of LANES samples a side. Columns and rows that are too many for the memory go in pieces. */
#include "common/alpha.h"
#include "compose/layers-args.h"
#include "geometry/transpose.h"

#define ITEM_BLOCKS ((TILE_WIDTH + GROUP_WIDTH * LANES - 1) / (GROUP_WIDTH * LANES))
#define MOST_ROWS 32
/* A gap after every eight vectors spreads a GPU's items over the banks of its local memory. */
#define GAPPED(index) (GPU ? (index) + (index) / 8 : (index))

typedef struct {
    vfloat row_weights[MOST_ROWS];
    vfloat columns[GAPPED(MOST_COLUMNS * MOST_CHANNELS)];
} group_memory;

/* By component, and then by row. */
typedef struct {
    vfloat rows[4][LANES];
} block;

/* What a group makes, counted from the area's first sample. It starts on a run, and so `left` may be
 * negative. */
typedef struct {
    int left, right, top, bottom;
} band;

/* This item's blocks, each with the `x` of its first sample. */
#define FOR_EACH_ITEM_BLOCK(b, x, at)                                                  \
    for (int b = 0, x = (at).left + ITEM_X * LANES; b < ITEM_BLOCKS && x < (at).right; \
         b++, x += GROUP_WIDTH * LANES)

/* A GPU keeps a block in registers, which cannot be indexed. */
#if GPU
#define FOR_EACH_BLOCK_ROW(row) FOR_EACH_LANE (row)
#else
#define FOR_EACH_BLOCK_ROW(row) _Pragma("unroll 1") for (int row = 0; row < LANES; row++)
#endif

/* For each lane, its first tap and that tap's distance from the lane's centre. */
typedef struct {
    vint first;
    vfloat distance;
} taps;

INLINE int whole_position(const LayerAxis axis, int index)
{
    return (int)((axis.start + axis.step * index) >> POSITION_BITS);
}

/* Of the samples from `index`. Those outside 0 to `end` repeat the nearest inside. */
INLINE taps find_taps(const LayerAxis axis, int index, int end)
{
    const int from = max(index, 0);
    const float unit = 1.0f / (1L << POSITION_BITS), fraction = (uint)(axis.start + axis.step * from) * unit;
    const vint lanes = limit_int(index + lane_numbers(), 0, end - 1) - from;
    const vfloat centre = fraction + CONVERT(float, lanes) * (axis.step * unit);
    const vint first = floor_to_int(centre - axis.radius) + 1;
    const taps found = {whole_position(axis, from) + first, CONVERT(float, first) - centre};
    return found;
}

INLINE vfloat weight_at(const LayerAxis axis, vfloat distance)
{
    const vfloat near = absolute(distance), d = LESSER(near * axis.inverse_stretch, (vfloat)2);
    const vfloat cubic = d < 1 ? (1.5f * d - 2.5f) * d * d + 1 : 0.5f * (1 - d) * (2 - d) * (2 - d);
    const vfloat tent = GREATER(1 - near * axis.inverse_tent, (vfloat)0);
    return axis.cubic_share * axis.inverse_stretch * cubic +
           (1 - axis.cubic_share) * axis.inverse_tent * tent;
}

/* filter_down() fills the group's columns with `count` pixels from `left`, and returns the sum of each row's
 * weights. */
#if GPU
/* Adds `rows` rows from `top` to the columns of `count` samples from `start`, or starts them afresh. */
INLINE void add_rows(SHARED group_memory *shared, const image in, int start, int count, int top, int rows,
                     bool is_first)
{
    for (uint done = ITEM_X * LANES; done < count; done += GROUP_WIDTH * LANES) {
        vfloat sums[LANES];
        FOR_EACH_LANE (row)
            sums[row] = 0;
#pragma unroll 2
        for (int j = 0; j < rows; j++) {
            const int y = LESSER(GREATER(top + j, 0), in.height - 1);
            const vfloat samples = load_weighted_samples(in, start + done, y);
            FOR_EACH_LANE (row)
                sums[row] += ((SHARED float *)&shared->row_weights[j])[row] * samples;
        }
        transpose_block((vuint *)sums);
        SHARED vfloat *columns = shared->columns + GAPPED(done);
        FOR_EACH_LANE (i)
            columns[i] = is_first ? sums[i] : columns[i] + sums[i];
    }
}

/* Each row of the plane is read once, and weighted for all of the band's. */
INLINE vfloat filter_down(SHARED group_memory *shared, const image in, const LayerAxis down, const band at,
                          int left, int count)
{
    const taps rows = find_taps(down, at.top, at.bottom);
    const int top = LANE(int, rows.first, 0), span = LANE(int, rows.first, LANES - 1) + down.taps - top;
    const vfloat distance = rows.distance - CONVERT(float, rows.first - top);
    vfloat total = 0;
    for (int done = 0; done < span; done += MOST_ROWS) {
        const int piece = min(span - done, MOST_ROWS);
        SYNC_GROUP();
        for (int j = ITEM_X; j < piece; j += GROUP_WIDTH)
            shared->row_weights[j] = weight_at(down, distance + (float)(done + j));
        SYNC_GROUP();
        for (int j = 0; j < piece; j++)
            total += shared->row_weights[j];
        add_rows(shared, in, left * in.channels, count * in.channels, top + done, piece, done == 0);
    }
    SYNC_GROUP();
    return total;
}
#else
/* Runs that share the addresses and weights of a row's taps. */
#define RUNS 4

/* Adds `tap_count` taps to one row of `count` samples from `start`, or starts it afresh. Until they are
 * transposed, the columns hold square blocks by row. */
INLINE void add_taps(SHARED group_memory *shared, const image in, int start, int count, int row,
                     const vint *offsets, int tap_count, bool is_first)
{
    for (int done = 0; done < count; done += RUNS * LANES) {
        vfloat sums[RUNS], *kept = shared->columns + done + row;
        image source = in;
        UNROLLED_FOR (i, RUNS)
            sums[i] = is_first ? (vfloat)0 : kept[i * LANES];
#pragma unroll 1
        for (int tap = 0; tap < tap_count; tap++) {
            source.bytes = pixel_address(as_samples(in), start + done, 0) + LANE(int, offsets[tap], row);
            UNROLLED_FOR (i, RUNS)
                sums[i] +=
                    LANE(float, shared->row_weights[tap], row) * load_weighted_samples(source, i * LANES, 0);
        }
        /* The rows are too short for a CPU's own prefetcher. */
        UNROLLED_FOR (i, 2)
            fetch_early(source.bytes + (LANES + i) * in.stride);
        UNROLLED_FOR (i, RUNS)
            kept[i * LANES] = sums[i];
    }
}

INLINE vfloat filter_down(SHARED group_memory *shared, const image in, const LayerAxis down, const band at,
                          int left, int count)
{
    const taps rows = find_taps(down, at.top, at.bottom);
    vfloat total = 0;
    for (int done = 0; done < down.taps; done += MOST_ROWS) {
        const int piece = min(down.taps - done, MOST_ROWS);
        vint offsets[MOST_ROWS];
#pragma unroll 1
        for (int tap = 0; tap < piece; tap++) {
            offsets[tap] = limit_int(rows.first + done + tap, 0, in.height - 1) * in.stride;
            total += shared->row_weights[tap] = weight_at(down, rows.distance + (float)(done + tap));
        }
#pragma unroll 1
        for (int row = 0; row < LANES; row++)
            add_taps(shared, in, left * in.channels, count * in.channels, row, offsets, piece, done == 0);
    }
    for (int done = 0; done < count * in.channels; done += LANES)
        transpose_block((vuint *)shared->columns + done);
    return total;
}
#endif

/* A CPU takes single lanes fastest from memory, and so lists several taps before it uses them. */
#define LISTED_TAPS (GPU ? 1 : 16)

#define FOR_EACH_COMPONENT_IN(i, plane) \
    UNROLLED_FOR (i, 4)                 \
        if (IS_IN_PLANE(LAYER_LAYOUT, i, plane))

/* What the group's columns, which are `count` pixels from `left`, give to a block. */
INLINE void filter_across(const SHARED group_memory *shared, const image in, const int plane,
                          const LayerAxis across, const taps columns, int left, int count, vfloat row_gains,
                          bool is_first, block *result)
{
    vfloat sums[4][LANES], total = 0;
    FOR_EACH_COMPONENT_IN(i, plane)
    FOR_EACH_LANE (lane)
        sums[i][lane] = 0;
#pragma unroll 1
    for (int done = 0; done < across.taps; done += LISTED_TAPS) {
        const int listed = GPU ? 1 : min(across.taps - done, LISTED_TAPS);
        vfloat weights[LISTED_TAPS];
        vint samples[LISTED_TAPS];
#pragma unroll 1
        for (int tap = 0; tap < listed; tap++) {
            const vint column = limit_int(columns.first + done + tap, 0, in.width - 1) - left;
            const vint nearest = limit_int(column, 0, count - 1);
            const vfloat weight = weight_at(across, columns.distance + (float)(done + tap));
            total += weight;
            weights[tap] = column == nearest ? weight : (vfloat)0;
            samples[tap] = nearest * in.channels;
        }
#pragma unroll 1
        for (int tap = 0; tap < listed; tap++)
            FOR_EACH_LANE (lane)
                FOR_EACH_COMPONENT_IN(i, plane)
        sums[i][lane] +=
            LANE(float, weights[tap], lane) *
            shared->columns[GAPPED(LANE(uint, samples[tap], lane) + CHANNEL_OF(LAYER_LAYOUT, i))];
    }
    const vfloat gains = reciprocal_of(total);
    FOR_EACH_COMPONENT_IN(i, plane)
    {
        FOR_EACH_LANE (lane)
            sums[i][lane] *= row_gains;
        transpose_block((vuint *)sums[i]);
        FOR_EACH_LANE (row)
            result->rows[i][row] = sums[i][row] * gains + (is_first ? (vfloat)0 : result->rows[i][row]);
    }
}

INLINE void filter_plane(SHARED group_memory *shared, const image in, const int plane, const LayerAxis across,
                         const LayerAxis down, const band at, block *blocks)
{
    const int reach = (int)across.radius + 1;
    const int first = clamp(whole_position(across, max(at.left, 0)) - reach, 0, in.width - 1) & -LANES;
    const int last = clamp(whole_position(across, at.right - 1) + reach + 1, 0, in.width - 1);
    for (int left = first; left <= last; left += MOST_COLUMNS) {
        const int count = min(last + 1 - left, MOST_COLUMNS);
        const vfloat row_gains = reciprocal_of(filter_down(shared, in, down, at, left, count));
        FOR_EACH_ITEM_BLOCK(b, x, at)
        filter_across(shared, in, plane, across, find_taps(across, x, at.right), left, count, row_gains,
                      left == first, &blocks[b]);
    }
}

INLINE void copy_plane(const image in, const int plane, int left, int top, const band at, block *blocks)
{
    FOR_EACH_ITEM_BLOCK(b, x, at)
    {
        const bool is_inside = left + x >= 0 && left + x + LANES <= in.width;
        FOR_EACH_BLOCK_ROW(row)
        {
            const int y = LESSER(GREATER(top + at.top + row, 0), in.height - 1);
            const pixels values = weigh_by_alpha(
                in, is_inside
                        ? load_pixels(unaligned(in), left + x, y)
                        : gather_pixels(in, limit_int(left + x + lane_numbers(), 0, in.width - 1), (vint)y));
            FOR_EACH_COMPONENT_IN(i, plane)
            blocks[b].rows[i][row] = values.channel[CHANNEL_OF(LAYER_LAYOUT, i)];
        }
    }
}

/* Gives this item's blocks the components that lie in a plane, with colours weighted by straight alpha. Every
 * item of the group must call it. */
INLINE void scale_plane(SHARED group_memory *shared, const image in, const int plane,
                        constant GridLayer *layer, const band at, block *blocks)
{
    const int grid = !IS_IN_PLANE(LAYER_LAYOUT, 0, plane);
    const LayerAxis across = layer->axes[grid][0], down = layer->axes[grid][1];
    if (across.taps == 1 && down.taps == 1)
        copy_plane(in, plane, whole_position(across, 0), whole_position(down, 0), at, blocks);
    else
        filter_plane(shared, in, plane, across, down, at, blocks);
}
