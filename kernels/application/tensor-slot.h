/* What both tensor kernels share: a group's place in the batch, and the way from samples to stored values.
 *
 * The grid has the slots side by side, each a whole number of tiles wide. `dst` has them one above the other,
 * and so too the CHANNELS planes of each if it has one channel. A 16U `dst` holds the bits of halves. */
#include "application/tensor-args.h"
#include "common/frame.h"
#include "common/light.h"

#define TENSOR_ARGS                                                                                     \
    FRAME_ARG(src), IMAGE_ARG(dst), constant TensorSlot *slots, const int used_slots, const int height, \
        const TensorColors color, LIGHT_ARG

typedef struct {
    TensorSlot slot;
    bool is_used;
    int left, top; /* in the slot */
    int slot_row;  /* where the slot starts in `dst` */
} batch_tile;

INLINE batch_tile find_tile(const image out, constant TensorSlot *slots, int used_slots, int height)
{
    const uint tiles_across = (out.width + TILE_WIDTH - 1) / TILE_WIDTH;
    const int index = (uint)get_group_id(0) / tiles_across;
    const batch_tile tile = {slots[LESSER(index, GREATER(used_slots - 1, 0))], index < used_slots,
                             TILE_X - index * tiles_across * TILE_WIDTH, TILE_Y,
                             index * height * (CHANNELS / out.channels)};
    return tile;
}

INLINE bool shows_picture(const batch_tile tile, int x, int y, int width, int height)
{
    return tile.is_used && GREATER(x, tile.slot.across.start) < LESSER(x + width, tile.slot.across.end) &&
           GREATER(y, tile.slot.down.start) < LESSER(y + height, tile.slot.down.end);
}

/* Each pixel is clipped before it is resampled, as it would be in a converted frame. */
INLINE pixels rgb_of(const TensorColors color, pixels components)
{
    pixels rgb = transform_colors(color.to_rgb, DECODE_TERMS, components);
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

/* The values of a run that has none of the picture. */
INLINE pixels background(const batch_tile tile, const TensorColors color)
{
    pixels values = {{0}};
    UNROLLED_FOR (c, CHANNELS)
        values.channel[c] = tile.is_used ? color.bars[c] : 0;
    return values;
}

/* The values of a run from `x` that has some. */
INLINE pixels normalise(const batch_tile tile, const TensorColors color, const light_map *map, int x,
                        pixels resampled)
{
    const pixels rgb = convert_light(map, resampled);
    const TensorAxis across = tile.slot.across;
    const vint in_bar = as_vuint(x - across.start + lane_numbers()) >= (uint)(across.end - across.start);
    pixels values = {{0}};
    UNROLLED_FOR (c, CHANNELS) {
        const vfloat value = CHANNELS == 1      ? GRAY_OF(rgb.channel[0], rgb.channel[1], rgb.channel[2])
                             : color.blue_first ? rgb.channel[2 - c]
                                                : rgb.channel[c];
        values.channel[c] = in_bar ? (vfloat)color.bars[c] : value * color.scale[c] + color.offset[c];
    }
    return values;
}

INLINE void store_values(const image out, const batch_tile tile, int x, int y, int height, pixels values)
{
    UNROLLED_FOR (c, CHANNELS)
        values.channel[c] =
            out.depth == CLIMG_DEPTH_16U ? half_bits(values.channel[c]) : saturate(out, values.channel[c]);
    if (out.channels == 3)
        store_pixels(out, x, tile.slot_row + y, values);
    else
        UNROLLED_FOR (c, CHANNELS)
            store_samples(out, x, tile.slot_row + c * height + y, 1, &values.channel[c]);
}
