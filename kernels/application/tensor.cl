/* A frame to a network's input. Each pixel that the resampling reads is first converted to RGB, with its own
 * chroma and its own clipping, so the result is that of converting the whole frame and then resizing it.
 *
 * An output of one channel has the three planes one above the other. A 16U one holds the bits of halves. */
#include "application/footprint.h"
#include "common/frame.h"

#define CHROMA_X LAYOUT_SITING(src_LAYOUT, 0)
#define CHROMA_Y LAYOUT_SITING(src_LAYOUT, 1)

/* Gray is its own G and B, and the matrix does not use them. */
#define SOURCE_PLANE(k) (HAS_COMPONENT(src_LAYOUT, k) ? PLANE_OF(src_LAYOUT, k) : 0)
#define SOURCE_CHANNEL(k) (HAS_COMPONENT(src_LAYOUT, k) ? CHANNEL_OF(src_LAYOUT, k) : 0)

/* How a plane's samples are placed. */
#define ACROSS(p) ((p) ? CHROMA_X : ON_EVERY_PIXEL)
#define DOWN(p) ((p) ? CHROMA_Y : ON_EVERY_PIXEL)

#define MOST_PIXEL_WORDS 2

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
        const global uchar *row = pixel_address(plane, 0, LESSER(LANE(int, top, 0) + j, plane.height - 1));
#if GPU
        gather_words(row, offsets, bytes, unaligned(plane).alignment, part.rows[j]);
#else
        /* Unlike gather_words(), this lets the rows share the registers that hold the offsets. */
        FOR_EACH_LANE (lane)
            UNROLLED_FOR (i, (bytes + 3) / 4)
                LANE(uint, part.rows[j][i], lane) =
                    AT_ANY_ADDRESS(volatile global, uint, row + LANE(uint, offsets, lane) + 4 * i);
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

INLINE pixels resample_rgb(const image planes[3], const footprint x, const footprint y,
                           const TensorColors color)
{
    region parts[3];
    UNROLLED_FOR (p, 3)
        if (p == SOURCE_PLANE(0) || p == SOURCE_PLANE(1) || p == SOURCE_PLANE(2))
            parts[p] = read_region(planes[p], p, x, y);

    vfloat columns[3][4][4];
    UNROLLED_FOR (k, 3)
        decode_region(planes[SOURCE_PLANE(k)], &parts[SOURCE_PLANE(k)], k, columns[k]);

    pixels rgb = {{0}};
    UNROLLED_FOR (j, TAPS) {
        vfloat rows[3][4];
        UNROLLED_FOR (k, 3)
            UNROLLED_UP_TO (i, samples_needed(ACROSS(SOURCE_PLANE(k))), 4)
                rows[k][i] = value_at(y, DOWN(SOURCE_PLANE(k)), j, columns[k][i]);
        UNROLLED_FOR (i, TAPS) {
            pixels components = {{0}};
            UNROLLED_FOR (k, 3)
                components.channel[k] = value_at(x, ACROSS(SOURCE_PLANE(k)), i, rows[k]);
            const pixels primaries = transform_colors(color.to_rgb, DECODE_TERMS, components);
            UNROLLED_FOR (c, 3)
                rgb.channel[c] +=
                    x.pixels.weights[i] * y.pixels.weights[j] * limit(primaries.channel[c], 0, 1);
        }
    }
    if (INTERPOLATION == CLIMG_INTERPOLATION_CUBIC)
        UNROLLED_FOR (c, 3)
            rgb.channel[c] = limit(rgb.channel[c], 0, 1);
    return rgb;
}

/* The bits of the nearest half, as a number. PoCL's vstore_half works a lane at a time. */
INLINE vfloat half_bits(vfloat value)
{
    const vuint sign = as_vuint(value) >> 16 & 0x8000u, size = as_vuint(value) & 0x7fffffffu;
    const vuint normal = (size - (112u << 23) + 0xfffu + (size >> 13 & 1u)) >> 13;
    const vuint subnormal = as_vuint(as_vfloat(size) + 0.5f) - as_uint(0.5f);
    const vuint bits = size < as_uint(0x1p-14f) ? subnormal : LESSER(normal, (vuint)0x7c00);
    return CONVERT(float, as_vint(sign | bits));
}

INLINE void store_values(const image out, int x, int y, int height, pixels values)
{
    UNROLLED_FOR (c, 3)
        values.channel[c] =
            out.depth == CLIMG_DEPTH_16U ? half_bits(values.channel[c]) : saturate(out, values.channel[c]);
    if (out.channels == 3)
        store_pixels(out, x, y, values);
    else
        UNROLLED_FOR (c, 3)
            store_samples(out, x, c * height + y, 1, &values.channel[c]);
}

/* An item's runs in each of its rows. */
#define RUNS (TILE_WIDTH / LANES / GROUP_WIDTH)
#define RUN_X(run) (TILE_X + ((run)*GROUP_WIDTH + ITEM_X) * LANES)

KERNEL make_tensor(FRAME_ARG(src), IMAGE_ARG(dst), const TensorAxis across, const TensorAxis down,
                   const TensorColors color)
{
    const image in[4] = {FRAME_PLANES(src)};
    const image out = IMAGE(dst);
    const int height = out.channels == 3 ? out.height : out.height / 3;
    footprint of_runs[RUNS];
    for (int run = 0; run < RUNS && RUN_X(run) < out.width; run++)
        of_runs[run] = footprint_of(across, RUN_X(run) + lane_numbers(), CHROMA_X, in[0].width, in[1].width);

    FOR_EACH_STEP (y, TILE_Y, ITEM_Y, GROUP_HEIGHT, TILE_HEIGHT, height) {
        const footprint of_row = footprint_of(down, (vint)y, CHROMA_Y, in[0].height, in[1].height);
        for (int run = 0; run < RUNS && RUN_X(run) < out.width; run++) {
            const int x = RUN_X(run);
            pixels values = {{color.bars[0], color.bars[1], color.bars[2]}};
            if (y >= down.start && y < down.end && x + LANES > across.start && x < across.end) {
                const pixels rgb = resample_rgb(in, of_runs[run], of_row, color);
                const vint in_bar =
                    as_vuint(x - across.start + lane_numbers()) >= (uint)(across.end - across.start);
                UNROLLED_FOR (c, 3) {
                    const vfloat value = color.blue_first ? rgb.channel[2 - c] : rgb.channel[c];
                    values.channel[c] = in_bar ? values.channel[c] : value * color.scale[c] + color.offset[c];
                }
            }
            store_values(out, x, y, height, values);
        }
    }
}
