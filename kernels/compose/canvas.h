/* Blending runs of pixels into the planes of `dst` that lie on one grid. CANVAS_ALPHA says what its fourth
 * component is. On the chroma grid that component is only read. */
#include "common/frame.h"
#include "compose/canvas-args.h"
#include <climg/compose.h>

#define CANVAS_STEP(axis) (LAYOUT_SITING(dst_LAYOUT, axis) == ON_EVERY_PIXEL ? 1 : 2)
#define WRITTEN_LAYOUT (dst_LAYOUT | (CANVAS_STEP(0) > 1 ? NO_PLACE << 12 : 0))

INLINE float full_scale(const image im)
{
    return im.depth == CLIMG_DEPTH_32F ? 1 : highest_sample(im);
}

INLINE void read_plane(const image in, const int plane, int x, int y, pixels *components)
{
    const pixels values = load_pixels(in, x, y);
    UNROLLED_FOR (i, 4)
        if (IS_IN_PLANE(dst_LAYOUT, i, plane))
            components->channel[i] = values.channel[CHANNEL_OF(dst_LAYOUT, i)];
}

INLINE pixels scale_from_black(pixels color, const Color black, vfloat gain)
{
    UNROLLED_FOR (i, 3)
        color.channel[i] = black.component[i] + (color.channel[i] - black.component[i]) * gain;
    return color;
}

/* 1 / alpha, or 0 where there is none. */
INLINE vfloat gain_for(vfloat alpha)
{
    return alpha > 0x1p-20f ? reciprocal_of(alpha) : (vfloat)0;
}

/* For a run that is wholly covered by an opaque colour. */
INLINE void replace_run(FRAME_PARAMETERS, int x, int y, pixels color)
{
    color.channel[3] = full_scale(plane0);
    write_frame(plane0, plane1, plane2, plane3, WRITTEN_LAYOUT, x, y, color);
}

/* `color` has the canvas's samples, and then straight alpha from 0 to 1. `coverage` is the share of each
 * sample's pixels that it lies on. */
INLINE void blend_run(FRAME_PARAMETERS, const Color black, int x, int y, pixels color, vfloat coverage,
                      int blend)
{
    pixels old = {{0}};
    read_plane(plane0, 0, x, y, &old);
    read_plane(plane1, 1, x, y, &old);
    read_plane(plane2, 2, x, y, &old);
    read_plane(plane3, 3, x, y, &old);

    const float full = full_scale(plane0);
    const vfloat added = color.channel[3] * coverage, under = old.channel[3] * (1 / full);
    const vfloat hidden = blend == CLIMG_BLEND_SOURCE ? coverage : added;
    vfloat share = hidden, alpha = 1;
    if (CANVAS_ALPHA != ALPHA_IGNORED) {
        const vfloat kept = under * (1 - hidden);
        share = kept > 0 ? added * gain_for(added + kept) : hidden > 0 ? (vfloat)1 : (vfloat)0;
        alpha = LESSER(added + (blend == CLIMG_BLEND_ADD ? under : kept), (vfloat)1);
    }

    pixels mixed = CANVAS_ALPHA == ALPHA_PREMULTIPLIED ? scale_from_black(old, black, gain_for(under)) : old;
    UNROLLED_FOR (i, 3) {
        const vfloat own = saturate(plane0, color.channel[i]);
        mixed.channel[i] = share < 1 ? mixed.channel[i] + (own - mixed.channel[i]) * share : own;
    }
    if (CANVAS_ALPHA == ALPHA_PREMULTIPLIED)
        mixed = scale_from_black(mixed, black, alpha);
    mixed.channel[3] = alpha * full;
    UNROLLED_FOR (i, 4)
        mixed.channel[i] = hidden > 0 ? mixed.channel[i] : old.channel[i];
    write_frame(plane0, plane1, plane2, plane3, WRITTEN_LAYOUT, x, y, mixed);
}
