/* 8-bit YUV with chroma at half the width, to 8-bit RGB, for a CPU: convert-color.cl in 16-bit integers,
 * which take half the instructions and come within 1/20 of a level.
 *
 * A lane holds a pair of pixels. That is one 16-bit word of luma and one sample of each chroma component, so
 * nothing is shuffled until the end. */
#include "common/frame.h"

#define FRACTION_BITS 6
#define DARKEST                                                                                 \
    320 /* levels below 0 that a sum can reach. It is kept that much too high, to stay unsigned \
         */
#define PAIRS 16

typedef struct {
    ushort factors[3][3], offset[3];
} fixed_matrix;

/* Factors are for high_product() with samples that have 8 bits of fraction, and have lost their signs. */
INLINE fixed_matrix in_fixed_point(const ColorMatrix matrix)
{
    fixed_matrix fixed;
    UNROLLED_FOR (c, 3) {
        UNROLLED_FOR (j, 3)
            fixed.factors[c][j] = fabs(matrix.factors[c][j]) * (256 << FRACTION_BITS) + 0.5f;
        fixed.offset[c] = (matrix.offset[c] + DARKEST + 0.5f) * (1 << FRACTION_BITS) + 1;
    }
    return fixed;
}

/* A component's samples from `x + tap`, with the edges replicated. */
INLINE ushort16 load_chroma(const image plane, const int channel, int x, int y, const int tap,
                            const bool at_edge)
{
    const global uchar *at = pixel_address(plane, at_edge && x + tap < 0 ? 0 : x + tap, y);
    const ushort16 run = plane.channels == 1
                             ? CONVERT(ushort, AT_ANY_ADDRESS(global, uchar16, at))
                             : AT_ANY_ADDRESS(global, ushort16, at) >> 8 * channel & (ushort)255;
    if (at_edge && tap < 0 && x == 0)
        return run.s00123456789abcde;
    if (!at_edge || tap <= 0)
        return run;
    const ushort last = pixel_address(plane, plane.width - 1, y)[channel];
    return CONVERT(short, x + tap + lane_numbers() < plane.width) ? run : (ushort16)last;
}

/* A component at the pairs' first and second pixels in the rows y and y + 1, with 8 bits of fraction. */
INLINE void enlarge_chroma(const image plane, const int channel, int x, int y, const bool at_edge,
                           ushort16 values[2][2])
{
    const int across = rule_between(LAYOUT_SITING(src_LAYOUT, 0), ON_EVERY_PIXEL, NEAREST_CHROMA);
    const int down = rule_between(LAYOUT_SITING(src_LAYOUT, 1), ON_EVERY_PIXEL, NEAREST_CHROMA);
    UNROLLED_FOR (row, 2) {
        values[row][0] = values[row][1] = 0;
        UNROLLED_FOR (column_tap, 3) {
            ushort16 column = 0;
            UNROLLED_FOR (row_tap, 3) {
                const int from = centre_tap(down, y) + centre_tap(down, row) + row_tap - 1;
                column += (ushort)(4 * tap_weight(down, row, row_tap - 1)) *
                          load_chroma(plane, channel, x / 2, LESSER(GREATER(from, 0), plane.height - 1),
                                      column_tap - 1, at_edge);
            }
            UNROLLED_FOR (pixel, 2)
                values[row][pixel] += (ushort)(64 * tap_weight(across, pixel, column_tap - 1)) * column;
        }
    }
}

#define SETTLED(type, value) as_##type(settled(as_float8(value)))

INLINE ushort16 saturated_level(ushort16 sum)
{
    const ushort16 zero = DARKEST << FRACTION_BITS, level = (GREATER(sum, zero) - zero) >> FRACTION_BITS;
    const ushort16 kept = SETTLED(ushort16, level);
    return SETTLED(ushort16, LESSER(kept, (ushort16)255));
}

/* `levels` has the four bytes of the pairs' first pixels, and then of their second. They are interleaved
 * within each half of a register, which is what a CPU does in one instruction. */
INLINE void store_pairs(const image out, int x, int y, const ushort16 levels[2][4])
{
    uint8 early[2], late[2];
    UNROLLED_FOR (pixel, 2) {
        const ushort16 a = SETTLED(ushort16, levels[pixel][0] | levels[pixel][1] << 8);
        const ushort16 b = SETTLED(ushort16, levels[pixel][2] | levels[pixel][3] << 8);
        early[pixel] = SETTLED(uint8, ((ushort16)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s8, b.s8,
                                                  a.s9, b.s9, a.sa, b.sa, a.sb, b.sb)));
        late[pixel] = SETTLED(uint8, ((ushort16)(a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7, a.sc, b.sc,
                                                 a.sd, b.sd, a.se, b.se, a.sf, b.sf)));
    }
    uint8 fours[4];
    UNROLLED_FOR (i, 2) {
        const uint8 a = i ? late[0] : early[0], b = i ? late[1] : early[1];
        fours[2 * i] = SETTLED(uint8, ((uint8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5)));
        fours[2 * i + 1] = SETTLED(uint8, ((uint8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7)));
    }
    const vuint units[2] = {(vuint)(fours[0].lo, fours[1].lo, fours[2].lo, fours[3].lo),
                            (vuint)(fours[0].hi, fours[1].hi, fours[2].hi, fours[3].hi)};
    write_some_units(pixel_address(out, x, y), out.channels, 2, out.alignment, units, out.width - x);
}

#if src_PLANES == 2
#define CHROMA_PLANE(component) IMAGE(src1)
#else
#define CHROMA_PLANE(component) (PLANE_OF(src_LAYOUT, component) == 1 ? IMAGE(src1) : IMAGE(src2))
#endif
#define ENLARGE_CHROMA(component, at_edge, values) \
    enlarge_chroma(CHROMA_PLANE(component), CHANNEL_OF(src_LAYOUT, component), x, y, at_edge, values)

PART yuv_to_rgb(const int2 tile_index, FRAME_ARG(src), FRAME_ARG(dst), const FrameColors colors)
{
    const fixed_matrix m = in_fixed_point(colors.encode);
    const image out = IMAGE(dst0);
    FOR_EACH_BLOCK (x, y, 2 * PAIRS, 2, out.width, out.height) {
        ushort16 u[2][2], v[2][2];
        if (x > 0 && x + 2 * PAIRS + 1 < out.width) {
            ENLARGE_CHROMA(1, false, u);
            ENLARGE_CHROMA(2, false, v);
        } else {
            ENLARGE_CHROMA(1, true, u);
            ENLARGE_CHROMA(2, true, v);
        }
        UNROLLED_FOR (row, 2) {
            if (y + row >= out.height)
                continue;
            const ushort16 lumas = AT_ANY_ADDRESS(global, ushort16, pixel_address(IMAGE(src0), x, y + row));
            stream_ahead(pixel_address(IMAGE(src0), x, y + row), 2 * PAIRS);
            ushort16 levels[2][4];
            UNROLLED_FOR (pixel, 2) {
                const ushort16 gray =
                    high_product(pixel ? lumas & (ushort)0xff00 : lumas << 8, m.factors[0][0]);
                const ushort16 cb = u[row][pixel], cr = v[row][pixel];
                const ushort16 sums[3] = {gray + high_product(cr, m.factors[0][2]),
                                          gray - high_product(cb, m.factors[1][1]) -
                                              high_product(cr, m.factors[1][2]),
                                          gray + high_product(cb, m.factors[2][1])};
                levels[pixel][0] = levels[pixel][3] = 255; /* alpha or padding is first or last */
                UNROLLED_FOR (c, 3)
                    levels[pixel][CHANNEL_OF(dst_LAYOUT, c)] = saturated_level(sums[c] + m.offset[c]);
            }
            store_pairs(out, x, y + row, levels);
        }
    }
}
