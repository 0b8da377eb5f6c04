/* Makes the planes of a frame that lie on one grid. The source's components are brought to that grid, passed
 * through SPACE, and mixed by a matrix.
 *
 *   SOURCES, TARGETS  a nibble for each component: its plane * 4 + its channel; 15 if it is not written
 *   TERMS             a bit for each entry of the matrix that is not zero
 *   FIRST_X, FIRST_Y  how the source's first plane is resampled, and OTHER_X, OTHER_Y the others */
#include "color/hsv.h"
#include "color/resample.h"

#define NIBBLE(bits, i) ((bits) >> 4 * (i)&15)

#define READS_PLANE(plane) (NIBBLE(SOURCES, 1) / 4 == (plane) || NIBBLE(SOURCES, 2) / 4 == (plane))

typedef struct { /* ColorMix */
    float matrix[4][4], offset[4];
    float full_scale, hue_scale;
} color_mix;

INLINE pixels mix_components(pixels in, const color_mix mix)
{
    pixels out;
    UNROLLED_FOR (i, 4) {
        out.channel[i] = mix.offset[i];
        UNROLLED_FOR (j, 4)
            if (NIBBLE(TERMS, i) >> j & 1)
                out.channel[i] += mix.matrix[i][j] * in.channel[j];
    }
    return out;
}

INLINE void store_plane(const image out, const int plane, int x, int y, pixels components)
{
    pixels values;
    bool written = false;
    UNROLLED_FOR (i, 4)
        if (NIBBLE(TARGETS, i) / 4 == plane) {
            values.channel[NIBBLE(TARGETS, i) % 4] = saturate(out, components.channel[i]);
            written = true;
        }
    if (written)
        store_pixels(out, x, y, values);
}

KERNEL convert_color(IMAGE_ARG(src0), IMAGE_ARG(src1), IMAGE_ARG(src2), IMAGE_ARG(dst0), IMAGE_ARG(dst1),
                     IMAGE_ARG(dst2), const color_mix mix)
{
    const image out = IMAGE(dst0);
    FOR_EACH_BLOCK (x, y, LANES, 2, out.width, out.height) {
        /* The compiler drops the loads of what the matrix does not use. */
        pixels planes[3][2];
        resample(IMAGE(src0), FIRST_X, FIRST_Y, x, y, planes[0]);
        if (READS_PLANE(1))
            resample(IMAGE(src1), OTHER_X, OTHER_Y, x, y, planes[1]);
        if (READS_PLANE(2))
            resample(IMAGE(src2), OTHER_X, OTHER_Y, x, y, planes[2]);

        UNROLLED_FOR (row, 2) {
            pixels components;
            UNROLLED_FOR (i, 4)
                components.channel[i] = planes[NIBBLE(SOURCES, i) / 4][row].channel[NIBBLE(SOURCES, i) % 4];
            if (SPACE == RGB_TO_HSV)
                components = rgb_to_hsv(components, mix.full_scale, mix.hue_scale, out.depth == DEPTH_8U);
            if (SPACE == HSV_TO_RGB)
                components = hsv_to_rgb(components, mix.full_scale, mix.hue_scale);
            components = mix_components(components, mix);
            if (y + row < out.height) {
                store_plane(out, 0, x, y + row, components);
                store_plane(IMAGE(dst1), 1, x, y + row, components);
                store_plane(IMAGE(dst2), 2, x, y + row, components);
            }
        }
    }
}
