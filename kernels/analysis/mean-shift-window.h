/* The pixels around a point whose colour is near its own.
 *
 *   sum_window  counts them, and adds up their offsets from the point */
#include "common/image.h"

/* x, y and the three colours */
#define AXES 5
typedef struct {
    int axis[AXES];
} point;

/* The offsets that are inside the image. */
typedef struct {
    int left, top, right, bottom;
} window;

INLINE window window_around(const image in, const point centre, int radius)
{
    const int x = centre.axis[0], y = centre.axis[1];
    return (window){GREATER(-radius, -x), GREATER(-radius, -y), LESSER(radius, in.width - 1 - x),
                    LESSER(radius, in.height - 1 - y)};
}

#if GPU
/* Pixels are not unpacked. Dot products of their bytes give the squared distance from the colour c: |p|^2 - 2
 * p.c + |c|^2. */
INLINE int sum_window(const image in, const point centre, int radius, int squared_reach, point *sums)
{
    const window area = window_around(in, centre, radius);
    const uint color = centre.axis[2] | centre.axis[3] << 8 | centre.axis[4] << 16;
    const int reach = squared_reach - add_weighted_bytes(0, color, color);
    int count = 0;
    *sums = (point){0};

    for (int down = area.top; down <= area.bottom; down++) {
        const global uchar *at = pixel_address(in, centre.axis[0] + area.left, centre.axis[1] + down);
        uint count_and_columns = 0, all_colors = 0, middle_colors = 0; /* a row's sums fit 16 bits */
#pragma unroll 4
        for (int i = 0; i <= area.right - area.left; i++) {
            uint word;
            read_units(at + 4 * i, 4, 1, unaligned(in).alignment, &word);
            const uint pixel = word >> 8 * FIRST_COLOR & low_bytes(3);
            const int distance =
                add_weighted_bytes(0, pixel, pixel) - 2 * add_weighted_bytes(0, pixel, color);
            const uint taken = distance <= reach ? pixel : 0;
            count_and_columns += distance <= reach ? 0x10000 + i : 0;
            all_colors += taken;
            middle_colors = add_weighted_bytes(middle_colors, 1 << 8, taken);
        }
        const uint in_row = count_and_columns >> 16, outer_colors = all_colors - (middle_colors << 8);
        count += in_row;
        sums->axis[0] += count_and_columns & 0xffff;
        sums->axis[1] += in_row * down;
        sums->axis[2] += outer_colors & 0xffff;
        sums->axis[3] += middle_colors;
        sums->axis[4] += outer_colors >> 16;
    }
    sums->axis[0] += count * area.left;
    UNROLLED_FOR (c, 3)
        sums->axis[2 + c] -= count * centre.axis[2 + c];
    return count;
}

#else
/* Sixteen lanes lie along a row. The sums are whole and below 2^24, so floats hold them exactly. */

INLINE int sum_lanes(float16 values)
{
    const float8 eight = values.lo + values.hi;
    const float4 four = eight.lo + eight.hi;
    const float2 two = four.lo + four.hi;
    return two.x + two.y;
}

INLINE int sum_window(const image in, const point centre, int radius, int squared_reach, point *sums)
{
    const window area = window_around(in, centre, radius);
    vfloat count = 0, totals[AXES] = {0};

    for (int across = area.left; across <= area.right; across += LANES) {
        const vint columns = across + lane_numbers();
        const vfloat reach = columns <= area.right ? (vfloat)(float)squared_reach : (vfloat)-1;
        vfloat in_column = 0;
        for (int down = area.top; down <= area.bottom; down++) {
            const pixels row = load_pixels(unaligned(in), centre.axis[0] + across, centre.axis[1] + down);
            vfloat offset[3];
            UNROLLED_FOR (c, 3)
                offset[c] = row.channel[FIRST_COLOR + c] - (float)centre.axis[2 + c];
            const vfloat distance = offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
            const vfloat weight = distance <= reach ? (vfloat)1 : (vfloat)0;
            in_column += weight;
            totals[1] += weight * (float)down;
            UNROLLED_FOR (c, 3)
                totals[2 + c] += weight * offset[c];
        }
        count += in_column;
        totals[0] += in_column * CONVERT(float, columns);
    }
    UNROLLED_FOR (i, AXES)
        sums->axis[i] = sum_lanes(totals[i]);
    return sum_lanes(count);
}
#endif
