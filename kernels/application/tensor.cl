/* Regions of a frame to a network's input, with a fixed number of taps. Each pixel that they read is first
 * converted to RGB, with its own chroma, so the result is that of converting the frame and then resizing. */
#include "application/tensor-footprint.h"
#include "application/tensor-slot.h"

#define CHROMA_X LAYOUT_SITING(src_LAYOUT, 0)
#define CHROMA_Y LAYOUT_SITING(src_LAYOUT, 1)

/* Gray is its own G and B, and the matrix does not use them. */
#define SOURCE_PLANE(k) (HAS_COMPONENT(src_LAYOUT, k) ? PLANE_OF(src_LAYOUT, k) : 0)
#define SOURCE_CHANNEL(k) (HAS_COMPONENT(src_LAYOUT, k) ? CHANNEL_OF(src_LAYOUT, k) : 0)

/* How a plane's samples are placed. */
#define ACROSS(p) ((p) ? CHROMA_X : ON_EVERY_PIXEL)
#define DOWN(p) ((p) ? CHROMA_Y : ON_EVERY_PIXEL)

#define MOST_PIXEL_WORDS 2

#if LANES == 1
#define FIRST_LANE(values) (values)
#else
#define FIRST_LANE(values) (values).s0
#endif

/* The part of a plane that lies under two footprints. */
typedef struct {
    vuint rows[4][4 * MOST_PIXEL_WORDS];
} region;

/* `y` is the same in every lane. */
INLINE region read_region(const image plane, const int p, const footprint x, const footprint y)
{
    const vint offsets = first_sample(x, ACROSS(p)) * pixel_bytes(plane), top = first_sample(y, DOWN(p));
    const int bytes = samples_needed(ACROSS(p)) * pixel_bytes(plane);
    region part;
    UNROLLED_UP_TO (j, samples_needed(DOWN(p)), 4) {
        const global uchar *row = pixel_address(plane, 0, LESSER(FIRST_LANE(top) + j, plane.height - 1));
#if !GPU && defined(__clang__)
        fetch_early(row + FIRST_LANE(offsets) + 4 * plane.stride);
        /* Unlike gather_words(), this lets the rows share the registers that hold the offsets. */
        FOR_EACH_LANE (lane)
            UNROLLED_FOR (i, (bytes + 3) / 4)
                part.rows[j][i][lane] =
                    AT_ANY_ADDRESS(volatile global, uint, row + (uint)offsets[lane] + 4 * i);
#else
        gather_words(row, offsets, bytes, unaligned(plane).alignment, part.rows[j]);
#endif
    }
    return part;
}

/* One component of a region, by columns. Each sample is decoded once and only here, because a compiler copies
 * all of decode_at() for every call before it learns the image's type. */
INLINE void decode_region(const image plane, const region *part, const int k, vfloat columns[4][4])
{
    UNROLLED_UP_TO (i, samples_needed(ACROSS(SOURCE_PLANE(k))), 4) {
        const int byte = i * pixel_bytes(plane) + SOURCE_CHANNEL(k) * sample_bytes(plane);
        UNROLLED_UP_TO (j, samples_needed(DOWN(SOURCE_PLANE(k))), 4)
            columns[i][j] = decode_at(plane, part->rows[j][byte / 4], byte % 4);
    }
}

/* The rows of the frame that a run reads, each as RGB and resampled across. */
typedef struct {
    vfloat rgb[TAPS][3];
} source_rows;

INLINE source_rows resample_rows(const image planes[3], const footprint x, const footprint y,
                                 const TensorColors color)
{
    region parts[3];
    UNROLLED_FOR (p, 3)
        if (p == SOURCE_PLANE(0) || p == SOURCE_PLANE(1) || p == SOURCE_PLANE(2))
            parts[p] = read_region(planes[p], p, x, y);

    vfloat columns[3][4][4];
    UNROLLED_FOR (k, 3)
        decode_region(planes[SOURCE_PLANE(k)], &parts[SOURCE_PLANE(k)], k, columns[k]);

    source_rows sums = {{{0}}};
    UNROLLED_FOR (j, TAPS) {
        vfloat rows[3][4];
        UNROLLED_FOR (k, 3)
            UNROLLED_UP_TO (i, samples_needed(ACROSS(SOURCE_PLANE(k))), 4)
                rows[k][i] = value_at(y, DOWN(SOURCE_PLANE(k)), j, columns[k][i]);
        UNROLLED_FOR (i, TAPS) {
            pixels components = {{0}};
            UNROLLED_FOR (k, 3)
                components.channel[k] = value_at(x, ACROSS(SOURCE_PLANE(k)), i, rows[k]);
            const pixels primaries = rgb_of(color, components);
            UNROLLED_FOR (c, 3)
                sums.rgb[j][c] += x.pixels.weights[i] * primaries.channel[c];
        }
    }
    return sums;
}

INLINE pixels blend_rows(const source_rows rows, const footprint y)
{
    pixels rgb = {{0}};
    UNROLLED_FOR (j, TAPS)
        UNROLLED_FOR (c, 3)
            rgb.channel[c] += y.pixels.weights[j] * rows.rgb[j][c];
    if (INTERPOLATION == CLIMG_INTERPOLATION_CUBIC)
        UNROLLED_FOR (c, 3)
            rgb.channel[c] = limit(rgb.channel[c], 0, 1);
    return rgb;
}

#define FOR_EACH_OWN_X(x) \
    FOR_EACH_STEP (x, tile.left, ITEM_X * LANES, GROUP_WIDTH * LANES, TILE_WIDTH, out.width)
#define FOR_EACH_OWN_Y(y) FOR_EACH_STEP (y, tile.top, ITEM_Y, GROUP_HEIGHT, TILE_HEIGHT, height)
#define FOOTPRINT_ACROSS(x) footprint_of(tile.slot.across, (x) + lane_numbers(), CHROMA_X, in[1].width)
#define FOOTPRINT_DOWN(y) footprint_of(tile.slot.down, (vint)(y), CHROMA_Y, in[1].height)

#define RUNS (TILE_WIDTH / LANES)
/* Where a picture is enlarged, neighbouring outputs read the same rows. Cubic's have no room to be kept. */
#define KEEPS_ROWS (INTERPOLATION == CLIMG_INTERPOLATION_LINEAR)

KERNEL make_tensor(TENSOR_ARGS)
{
    const image in[4] = {FRAME_PLANES(src)};
    const image out = IMAGE(dst);
    const light_map map = LIGHT_MAP;
    const batch_tile tile = find_tile(out, slots, used_slots, height);
#if GROUP_SIZE > 1
    /* Each item goes down a column, and the group shares the rows' footprints. */
    local footprint downs[TILE_HEIGHT];
    for (int row = ITEM; row < TILE_HEIGHT; row += GROUP_SIZE)
        downs[row] = FOOTPRINT_DOWN(tile.top + row);
    SYNC_GROUP();
    FOR_EACH_OWN_X (x) {
        const footprint across = FOOTPRINT_ACROSS(x);
        FOR_EACH_OWN_Y (y) {
            pixels values = background(tile, color);
            if (shows_picture(tile, x, y, LANES, 1)) {
                const footprint down = downs[y - tile.top];
                values =
                    normalise(tile, color, &map, x, blend_rows(resample_rows(in, across, down, color), down));
            }
            store_values(out, tile, x, y, height, values);
        }
    }
#else
    /* The one item goes along the rows. */
    footprint acrosses[RUNS];
    source_rows kept[KEEPS_ROWS ? RUNS : 1];
    int kept_row = -1;
    FOR_EACH_OWN_X (x)
        acrosses[(x - tile.left) / LANES] = FOOTPRINT_ACROSS(x);
    FOR_EACH_OWN_Y (y) {
        const footprint down = FOOTPRINT_DOWN(y);
        const bool repeats = KEEPS_ROWS && FIRST_LANE(down.pixels.first) == kept_row;
        kept_row = y >= tile.slot.down.start ? FIRST_LANE(down.pixels.first) : -1;
        FOR_EACH_OWN_X (x) {
            pixels values = background(tile, color);
            if (shows_picture(tile, x, y, LANES, 1)) {
                const uint run = (uint)(x - tile.left) / LANES;
                const source_rows rows = repeats ? kept[run] : resample_rows(in, acrosses[run], down, color);
                if (KEEPS_ROWS)
                    kept[run] = rows;
                values = normalise(tile, color, &map, x, blend_rows(rows, down));
            }
            store_values(out, tile, x, y, height, values);
        }
    }
#endif
}
