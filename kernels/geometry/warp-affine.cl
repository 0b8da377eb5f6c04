#include "common/patch.h"
#include "geometry/warp-affine-args.h"

INLINE ulong fixed_at(const AffineRow row, int x, int y)
{
    return row.fixed[0] * (uint)x + row.fixed[1] * (uint)y + row.fixed[2];
}

INLINE coordinates transform(const AffineRow row, int x, int y)
{
    const coordinates at = split_fixed(fixed_at(row, x, y) + row.fixed[0] * CONVERT(ulong, lane_numbers()));
    if (!row.reaches_far)
        return at;
    return nowhere_if_far(at, row.rough[0] * CONVERT(float, x + lane_numbers()) +
                                  (row.rough[1] * y + row.rough[2]));
}

#define FRACTION_MASK ((1 << PATCH_FRACTION_BITS) - 1)

INLINE ulong least_in_tile(const int2 tile_index, const AffineRow row, const PatchAxis axis)
{
    return fixed_at(row, TILE_X, TILE_Y) - ((ulong)axis.lead << (32 - PATCH_FRACTION_BITS));
}

INLINE coordinates transform_in_patch(const int2 tile_index, const PatchAxis axis, ulong least, int x, int y)
{
    const int first = ((uint)least >> (32 - PATCH_FRACTION_BITS)) + axis.lead;
    const vint fixed =
        first + axis.across * (x - TILE_X) + axis.down * (y - TILE_Y) + axis.across * lane_numbers();
    const coordinates at = {fixed >> PATCH_FRACTION_BITS,
                            as_vfloat(fixed & FRACTION_MASK | as_int(1.0f)) - 1.0f};
    return at;
}

typedef struct {
    patch_chunk room[PATCH_CHUNKS + 1];
} group_memory;

PART warp_affine(const int2 tile_index, SHARED group_memory *shared, IMAGE_ARG(src), IMAGE_ARG(dst),
                 const WarpAffineArgs args)
{
    const AffineRow to_x = args.to_x, to_y = args.to_y;
    const border edge = args.edge;
    const image in = IMAGE(src), out = IMAGE(dst);
#if PATCH_BYTES
    const PatchAxis patch_x = args.patch_x, patch_y = args.patch_y;
    const ulong least_x = least_in_tile(tile_index, to_x, patch_x),
                least_y = least_in_tile(tile_index, to_y, patch_y);
    const int left = (uint)(least_x >> 32) - TAPS_BEFORE, top = (uint)(least_y >> 32) - TAPS_BEFORE;
    const bool inside =
        left >= 0 && left <= in.width - patch_x.pixels && top >= 0 && top <= in.height - patch_y.pixels;
    const bool touches =
        left > -patch_x.pixels && left < in.width && top > -patch_y.pixels && top < in.height;
    const bool patched = args.patch_chunks && (inside || (touches && patches_edge(in, edge)));
    patch source;
    if (patched && inside)
        source = load_patch(in, left, top, args.patch_chunks, patch_y.pixels, true, edge, shared->room);
    else if (patched)
        source = load_patch(in, left, top, args.patch_chunks, patch_y.pixels, false, edge, shared->room);
    SYNC_GROUP();
    if (patched) {
        FOR_EACH_RUN (x, y, out.width, out.height) {
            fetch_early(pixel_address(out, x, y + 2));
            store_encoded(out, x, y,
                          sample_patch(in, source, transform_in_patch(tile_index, patch_x, least_x, x, y),
                                       transform_in_patch(tile_index, patch_y, least_y, x, y)));
        }
        return;
    }
#endif
    FOR_EACH_RUN (x, y, out.width, out.height)
        store_encoded(out, x, y, sample(in, transform(to_x, x, y), transform(to_y, x, y), edge));
}
