/* A float is too coarse for a position in a large image. So each tile finds, in exact integers, a source
 * pixel near its own corner, and floats carry only the distance from that pixel. */
#include "common/shrink.h"
#include "geometry/warp-perspective-args.h"

/* A linear function of the position in the tile. */
typedef struct {
    float across, down, offset;
} ramp;

INLINE HomographyRow from_tile(const int2 tile_index, HomographyRow row)
{
    row.offset += row.across * TILE_X + row.down * TILE_Y;
    return row;
}

INLINE int nearby_pixel(const HomographyRow row, const HomographyRow w, int size)
{
    return (int)fmin(fmax((float)row.offset / (float)w.offset, 0), size);
}

INLINE ramp ramp_beyond(const HomographyRow row, const HomographyRow w, int pixel)
{
    const ramp result = {row.across - pixel * w.across, row.down - pixel * w.down,
                         row.offset - pixel * w.offset};
    return result;
}

#define EVALUATE(f, x, y) ((f).across * (x) + ((f).down * (y) + (f).offset))

INLINE coordinates split_beyond(int pixel, vfloat distance)
{
    coordinates at = split_float(distance);
    at.whole += pixel;
    return at;
}

/* Whether every tap of the tile is inside the source. A tile well clear of the horizon maps to the
 * quadrilateral of its corners. */
INLINE bool is_interior(const image in, int left, int top, const ramp to_x, const ramp to_y, const ramp to_w)
{
    const float margin = TAPS / 2 + 0.5f;
    bool inside = true;
    UNROLLED_FOR (corner, 4) {
        const float across = corner & 1 ? TILE_WIDTH - 1 : 0, down = corner & 2 ? TILE_HEIGHT - 1 : 0;
        const float w = EVALUATE(to_w, across, down), x = EVALUATE(to_x, across, down),
                    y = EVALUATE(to_y, across, down);
        inside &= (4 * w > to_w.offset) & (w < 4 * to_w.offset) & (x >= (margin - left) * w) &
                  (x <= (in.width - 1 - margin - left) * w) & (y >= (margin - top) * w) &
                  (y <= (in.height - 1 - margin - top) * w);
    }
    return inside;
}

/* As split_beyond(), without conversions, to give the first tap. A whole number may get a fraction of 1. */
INLINE coordinates split_interior(int pixel, vfloat distance)
{
    const float tips_ties_up = 0x1p-14f;
    const vfloat biased =
        distance + (INTERPOLATION == CLIMG_INTERPOLATION_NEAREST ? tips_ties_up : -0.5f) + ROUNDING_BIAS;
    const coordinates at = {as_vint(biased) + (pixel - TAPS_BEFORE - as_int(ROUNDING_BIAS)),
                            distance - (biased - ROUNDING_BIAS)};
    return at;
}

INLINE encoded sample_interior(const image in, int left, int top, vfloat u, vfloat v)
{
    const coordinates x = split_interior(left, u), y = split_interior(top, v);
    return sample_inside(in, x.whole, y.whole, x.fraction, y.fraction);
}

/* Of the position that is `u` and `v` beyond (left, top), where `shrink` is 1 / w. */
INLINE footprint footprint_at(int left, int top, vfloat u, vfloat v, vfloat shrink, const ramp to_x,
                              const ramp to_y, const ramp to_w)
{
    const footprint at = {
        {(float)left + u, (float)top + v},
        {(to_x.across - u * to_w.across) * shrink, (to_y.across - v * to_w.across) * shrink},
        {(to_x.down - u * to_w.down) * shrink, (to_y.down - v * to_w.down) * shrink}};
    return at;
}

PART warp_perspective(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst), const WarpPerspectiveArgs args)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const HomographyRow exact_x = from_tile(tile_index, args.to_x),
                        exact_y = from_tile(tile_index, args.to_y),
                        exact_w = from_tile(tile_index, args.to_w);
    const int left = nearby_pixel(exact_x, exact_w, in.width),
              top = nearby_pixel(exact_y, exact_w, in.height);
    const ramp ramp_x = ramp_beyond(exact_x, exact_w, left), ramp_y = ramp_beyond(exact_y, exact_w, top);
    const ramp ramp_w = ramp_beyond(exact_w, exact_w, 0);
    const bool interior = is_interior(in, left, top, ramp_x, ramp_y, ramp_w);

    if (interior && !FILTERS) {
        FOR_EACH_RUN (x, y, out.width, out.height) {
            const vfloat across = (float)(x - TILE_X) + CONVERT(float, lane_numbers());
            const float down = y - TILE_Y;
            const vfloat shrink = reciprocal_of(EVALUATE(ramp_w, across, down));
            store_encoded(out, x, y,
                          sample_interior(in, left, top, EVALUATE(ramp_x, across, down) * shrink,
                                          EVALUATE(ramp_y, across, down) * shrink));
        }
        return;
    }
    FOR_EACH_RUN (x, y, out.width, out.height) {
        const vfloat across = (float)(x - TILE_X) + CONVERT(float, lane_numbers());
        const float down = y - TILE_Y;
        const vfloat w = EVALUATE(ramp_w, across, down),
                     shrink = w > args.least_w ? reciprocal_of(w) : (vfloat)NAN;
        const vfloat u = EVALUATE(ramp_x, across, down) * shrink, v = EVALUATE(ramp_y, across, down) * shrink;
        encoded run;
        if (FILTERS && interior)
            run = sample_interior(in, left, top, u, v);
        else
            run = sample(in, split_beyond(left, u), split_beyond(top, v), args.edge);
        if (FILTERS) {
            const footprint at = footprint_at(left, top, u, v, shrink, ramp_x, ramp_y, ramp_w);
            run = filter_where_shrunk(in, run, at, args.aspect, args.edge);
        }
        store_encoded(out, x, y, run);
    }
}
