/* Regions of a frame to a network's input, through a filter that is as wide as the shrinking needs.
 *
 * A group takes the columns under its tile a chunk at a time. It converts each pixel to RGB once and filters
 * down, and then adds the chunk's part of the filter across to its outputs' totals.
 *
 *   INTERPOLATION  linear, cubic, area or Lanczos
 *   ANTIALIAS      the filters are Pillow's, which leave out the taps beyond an edge */
#include "application/tensor-slot.h"

#define CHUNK 256
#define IS_AREA (INTERPOLATION == CLIMG_INTERPOLATION_AREA)
#define LOBES                                         \
    (INTERPOLATION == CLIMG_INTERPOLATION_LINEAR  ? 1 \
     : INTERPOLATION == CLIMG_INTERPOLATION_CUBIC ? 2 \
     : ANTIALIAS                                  ? 3 \
                                                  : 4)
#define REPLICATES_EDGES (!ANTIALIAS && !IS_AREA)

#if LANES == 1
#define LOAD_RUN(at) (*(at))
#define STORE_RUN(run, at) (*(at) = (run))
#elif !GPU && defined(__clang__)
#define LOAD_RUN(at) AT_ANY_ADDRESS(local, vfloat, at)
#define STORE_RUN(run, at) (AT_ANY_ADDRESS(local, vfloat, at) = (run))
#else
#define LOAD_RUN(at) VECTOR(vload)(0, at)
#define STORE_RUN(run, at) VECTOR(vstore)(run, 0, at)
#endif

/* sin(pi x) / (pi x) up to 4: the series of an eighth of the angle, which is then doubled three times. */
INLINE float sinc(float x)
{
    const float angle = x * (M_PI_F / 8), square = angle * angle;
    float value = 1, cosine = 1;
    UNROLLED_FOR (i, 5) {
        const int power = 10 - 2 * i;
        value = 1 - value * square * (1.0f / (power * (power + 1)));
        cosine = 1 - cosine * square * (1.0f / (power * (power - 1)));
    }
    UNROLLED_FOR (i, 3) {
        value *= cosine;
        cosine = 2 * cosine * cosine - 1;
    }
    return value;
}

/* An axis's filter, in pixels of the frame. */
typedef struct {
    float radius, inverse_stretch;
} filter;

INLINE filter filter_of(const TensorAxis along)
{
    const float step = along.step * 0x1p-32f, stretch = GREATER(step, 1.0f);
    const filter f = {IS_AREA ? 0.5f * GREATER(step, 0x1p-16f) + 0.5f : LOBES * stretch, 1 / stretch};
    return f;
}

/* Where one output lies, and the taps that its filter reaches, which may be beyond the edges. */
typedef struct {
    int whole;
    float fraction;
    int first, last;
} reach;

/* An output in a bar takes the place of the nearest in the picture. */
INLINE reach reach_of(const TensorAxis along, const filter f, int i)
{
    const ulong at = along.first + along.step * (uint)GREATER(LESSER(i, along.end - 1), (int)along.start);
    const int whole = (int)(at >> 32);
    const float fraction = ((uint)at >> 8) * 0x1p-24f;
    const reach r = {whole, fraction, whole - (int)(f.radius - fraction + 1) + 1,
                     whole + (int)(f.radius + fraction)};
    return r;
}

INLINE float tap_weight_at(const filter f, const reach r, int tap)
{
    const float offset = (tap - r.whole) - r.fraction, distance = GREATER(offset, -offset);
    if (IS_AREA)
        return GREATER(LESSER(f.radius - distance, LESSER(2 * f.radius - 1, 1.0f)), 0.0f);
    const float d = distance * f.inverse_stretch;
    return d >= LOBES   ? 0
           : LOBES == 1 ? 1 - d
           : LOBES > 2  ? sinc(d) * sinc(d * (1.0f / LOBES))
           : d < 1      ? (1.5f * d - 2.5f) * d * d + 1
                        : 0.5f * (1 - d) * (2 - d) * (2 - d);
}

/* The weights of an output add up to anything, so its total is divided by their sum. */
INLINE float pixel_weight(const TensorAxis along, const filter f, const reach r, int pixel)
{
    if (!REPLICATES_EDGES)
        return tap_weight_at(f, r, pixel);
    const int last = pixel == along.high ? r.last : pixel;
    float weight = 0;
    for (int tap = pixel == along.low ? r.first : pixel; tap <= last; tap++)
        weight += tap_weight_at(f, r, tap);
    return weight;
}

typedef float chunk_row[3][CHUNK];

#define FOR_EACH_OWN_RUN(i, count) for (int i = ITEM * LANES; i < (count); i += GROUP_SIZE * LANES)

/* Filters `count` columns from `left` down to the tile's rows, and gives the sum of each row's weights. */
INLINE void filter_down(FRAME_PARAMETERS, const TensorColors color, const batch_tile tile, int left,
                        int count, local chunk_row *rows, local float *sums)
{
    const TensorAxis down = tile.slot.down;
    const filter f = filter_of(down);
    FOR_EACH_OWN_RUN (i, count)
        UNROLLED_FOR (row, TILE_HEIGHT)
            UNROLLED_FOR (c, 3)
                STORE_RUN((vfloat)0, &rows[row][c][i]);
    if (ITEM * LANES >= count)
        return;

    reach reaches[TILE_HEIGHT];
    float own_sums[TILE_HEIGHT];
    UNROLLED_FOR (row, TILE_HEIGHT) {
        reaches[row] = reach_of(down, f, tile.top + row);
        own_sums[row] = 0;
    }
    const int top = GREATER(reaches[0].first, (int)down.low);
    const int bottom = LESSER(reaches[TILE_HEIGHT - 1].last, (int)down.high);
    for (int y = top & ~1; y <= bottom; y += 2) {
        float upper[TILE_HEIGHT], lower[TILE_HEIGHT];
        UNROLLED_FOR (row, TILE_HEIGHT) {
            upper[row] = y >= top ? pixel_weight(down, f, reaches[row], y) : 0;
            lower[row] = y < bottom ? pixel_weight(down, f, reaches[row], y + 1) : 0;
            own_sums[row] += upper[row] + lower[row];
        }
        FOR_EACH_OWN_RUN (i, count) {
            pixels pair[2];
            read_frame(plane0, plane1, plane2, plane3, layout, ON_EVERY_PIXEL, false, left + i, y, pair);
            UNROLLED_FOR (j, 2)
                pair[j] = rgb_of(color, pair[j]);
            UNROLLED_FOR (row, TILE_HEIGHT)
                if (y + 1 >= reaches[row].first && y <= reaches[row].last)
                    UNROLLED_FOR (c, 3) {
                        const vfloat sum = LOAD_RUN(&rows[row][c][i]) + upper[row] * pair[0].channel[c];
                        STORE_RUN(sum + lower[row] * pair[1].channel[c], &rows[row][c][i]);
                    }
        }
    }
    if (ITEM == 0)
        UNROLLED_FOR (row, TILE_HEIGHT)
            sums[row] = own_sums[row];
}

/* R, G and B, and then the sum of the weights across. */
typedef float totals_row[4][TILE_WIDTH];

/* Items share the outputs out singly here, and not in runs. */
#define ITEMS_ACROSS LESSER(GROUP_SIZE, TILE_WIDTH)
#define ITEMS_DOWN (GROUP_SIZE / ITEMS_ACROSS)
#define OWN_ROWS (TILE_HEIGHT / ITEMS_DOWN)
#define OWN_ROW(j) (ITEM / ITEMS_ACROSS * OWN_ROWS + (j))
#define FOR_EACH_OWN_COLUMN(x) for (int x = ITEM % ITEMS_ACROSS; x < TILE_WIDTH; x += ITEMS_ACROSS)

INLINE void add_across(const batch_tile tile, int left, int count, const local chunk_row *rows,
                       local totals_row *totals)
{
    const TensorAxis across = tile.slot.across;
    const filter f = filter_of(across);
    FOR_EACH_OWN_COLUMN (x) {
        const reach r = reach_of(across, f, tile.left + x);
        const int last = LESSER(r.last, left + count - 1);
        float sums[OWN_ROWS][3] = {{0}}, weights = 0;
        for (int pixel = GREATER(r.first, GREATER(left, (int)across.low)); pixel <= last; pixel++) {
            const float weight = pixel_weight(across, f, r, pixel);
            weights += weight;
            UNROLLED_FOR (j, OWN_ROWS)
                UNROLLED_FOR (c, 3)
                    sums[j][c] += weight * rows[OWN_ROW(j)][c][pixel - left];
        }
        UNROLLED_FOR (j, OWN_ROWS) {
            UNROLLED_FOR (c, 3)
                totals[OWN_ROW(j)][c][x] += sums[j][c];
            totals[OWN_ROW(j)][3][x] += weights;
        }
    }
}

KERNEL make_filtered_tensor(TENSOR_ARGS)
{
    local chunk_row rows[TILE_HEIGHT] VECTOR_ALIGNED;
    local totals_row totals[TILE_HEIGHT] VECTOR_ALIGNED;
    local float sums_down[TILE_HEIGHT];
    const image out = IMAGE(dst);
    const light_map map = LIGHT_MAP;
    const batch_tile tile = find_tile(out, slots, used_slots, height);
    FOR_EACH_OWN_COLUMN (x)
        UNROLLED_FOR (j, OWN_ROWS)
            UNROLLED_FOR (c, 4)
                totals[OWN_ROW(j)][c][x] = 0;

    const TensorAxis across = tile.slot.across;
    const filter f = filter_of(across);
    const int first = GREATER(reach_of(across, f, tile.left).first, (int)across.low);
    const int last = LESSER(reach_of(across, f, tile.left + TILE_WIDTH - 1).last, (int)across.high);
    const int end = shows_picture(tile, tile.left, tile.top, TILE_WIDTH, TILE_HEIGHT) ? last + 1 : 0;
    for (int left = first & -LANES; left < end; left += CHUNK) {
        const int count = LESSER(end - left, CHUNK);
        filter_down(FRAME(src), color, tile, left, count, rows, sums_down);
        SYNC_GROUP();
        add_across(tile, left, count, rows, totals);
        SYNC_GROUP();
    }

    FOR_EACH_STEP (y, tile.top, ITEM_Y, GROUP_HEIGHT, TILE_HEIGHT, height)
        FOR_EACH_STEP (x, tile.left, ITEM_X * LANES, GROUP_WIDTH * LANES, TILE_WIDTH, out.width) {
            pixels values = background(tile, color);
            if (shows_picture(tile, x, y, LANES, 1)) {
                const int row = y - tile.top, column = x - tile.left;
                const vfloat scale = 1 / (sums_down[row] * LOAD_RUN(&totals[row][3][column]));
                UNROLLED_FOR (c, 3)
                    values.channel[c] = limit(scale * LOAD_RUN(&totals[row][c][column]), 0, 1);
                values = normalise(tile, color, &map, x, values);
            }
            store_values(out, tile, x, y, height, values);
        }
}
