/* The frame reader and the frame writer. lib/frame/kernel.h has the other side.
 *
 * A kernel that makes each pixel from the same place in another frame is a PART, which the host runs once for
 * the planes on each grid of the target. It reads the source's components at that grid's sites, passes them
 * through decode_colors(), its own arithmetic and encode_colors(), and writes those that lie there. The
 * compiler drops whatever the written planes do not need.
 *
 *   NAME_PLANES, NAME_LAYOUT    for each frame; see frame-args.h
 *   DECODE_TERMS, ENCODE_TERMS  the factors of each matrix that are not zero
 *   NEAREST_CHROMA              samples are repeated or dropped on the way to another grid, and not filtered
 */
#include "common/frame-args.h"
#include "common/resample.h"

/* FRAME_ARG declares a kernel's frame, and FRAME passes it to a function that takes FRAME_PARAMETERS. It is
 * no struct, in which compilers see the images' types too late to unroll by them. */
#define FRAME_ARG(name) JOIN(FRAME_ARG_, name##_PLANES)(name)
#define FRAME_ARG_1(name) IMAGE_ARG(name##0)
#define FRAME_ARG_2(name) FRAME_ARG_1(name), IMAGE_ARG(name##1)
#define FRAME_ARG_3(name) FRAME_ARG_2(name), IMAGE_ARG(name##2)
#define FRAME_ARG_4(name) FRAME_ARG_3(name), IMAGE_ARG(name##3)

#define FRAME(name) FRAME_PLANES(name), name##_LAYOUT
#define FRAME_PLANES(name) JOIN(FRAME_, name##_PLANES)(name)
#define FRAME_1(name) IMAGE(name##0), IMAGE(name##0), IMAGE(name##0), IMAGE(name##0)
#define FRAME_2(name) IMAGE(name##0), IMAGE(name##1), IMAGE(name##1), IMAGE(name##0)
#define FRAME_3(name) IMAGE(name##0), IMAGE(name##1), IMAGE(name##2), IMAGE(name##0)
#define FRAME_4(name) IMAGE(name##0), IMAGE(name##1), IMAGE(name##2), IMAGE(name##3)

#define FRAME_PARAMETERS \
    const image plane0, const image plane1, const image plane2, const image plane3, const int layout

#define HAS_COMPONENT(layout, component) (LAYOUT_PLACE(layout, component) != NO_PLACE)
#define PLANE_OF(layout, component) (LAYOUT_PLACE(layout, component) / 4)
#define CHANNEL_OF(layout, component) (LAYOUT_PLACE(layout, component) % 4)
#define IS_IN_PLANE(layout, component, plane) \
    (HAS_COMPONENT(layout, component) && PLANE_OF(layout, component) == (plane))

/* The rule of resample.h that takes samples from one siting to another. */
INLINE int rule_between(const int from, const int to, const bool nearest)
{
    const int from_step = from == ON_EVERY_PIXEL ? 1 : 2, to_step = to == ON_EVERY_PIXEL ? 1 : 2;
    const int step = 4 * to_step / from_step;
    const int phase = 2 * ((to == BETWEEN_PAIRS) - (from == BETWEEN_PAIRS)) / from_step;
    return 8 * step + (nearest || from == to ? 0 : phase + 4);
}

/* The components for two rows of runs from (x, y), on the grid of the layout `grid`'s chroma. y is even if
 * rows share chroma. A component that the frame lacks is 0. */
INLINE void read_frame(FRAME_PARAMETERS, const int grid, const bool nearest, int x, int y, pixels rows[2])
{
    const int full_x = rule_between(ON_EVERY_PIXEL, LAYOUT_SITING(grid, 0), nearest);
    const int full_y = rule_between(ON_EVERY_PIXEL, LAYOUT_SITING(grid, 1), nearest);
    const int chroma_x = rule_between(LAYOUT_SITING(layout, 0), LAYOUT_SITING(grid, 0), nearest);
    const int chroma_y = rule_between(LAYOUT_SITING(layout, 1), LAYOUT_SITING(grid, 1), nearest);
    pixels planes[4][2];
    resample(plane0, full_x, full_y, x, y, planes[0]);
    if (IS_IN_PLANE(layout, 0, 1) || IS_IN_PLANE(layout, 1, 1) || IS_IN_PLANE(layout, 2, 1))
        resample(plane1, chroma_x, chroma_y, x, y, planes[1]);
    if (IS_IN_PLANE(layout, 0, 2) || IS_IN_PLANE(layout, 1, 2) || IS_IN_PLANE(layout, 2, 2))
        resample(plane2, chroma_x, chroma_y, x, y, planes[2]);
    if (IS_IN_PLANE(layout, 3, 3))
        resample(plane3, full_x, full_y, x, y, planes[3]);
    UNROLLED_FOR (row, 2)
        UNROLLED_FOR (i, 4)
            rows[row].channel[i] = HAS_COMPONENT(layout, i)
                                       ? planes[PLANE_OF(layout, i)][row].channel[CHANNEL_OF(layout, i)]
                                       : (vfloat)0;
}

/* The same for the source `src` and the target `dst` of the kernel. */
#define READ_FOR_TARGET(x, y, rows) read_frame(FRAME(src), dst_LAYOUT, NEAREST_CHROMA, x, y, rows)
#define FOR_EACH_TARGET_BLOCK(x, y) FOR_EACH_BLOCK (x, y, LANES, 2, IMAGE(dst0).width, IMAGE(dst0).height)

INLINE pixels transform_colors(const ColorMatrix matrix, const int terms, pixels in)
{
    pixels out;
    UNROLLED_FOR (i, 4) {
        out.channel[i] = matrix.offset[i];
        UNROLLED_FOR (j, 4)
            if (terms & TERM_BIT(i, j))
                out.channel[i] += matrix.factors[i][j] * in.channel[j];
    }
    return out;
}

#define decode_colors(colors, components) transform_colors((colors).decode, DECODE_TERMS, components)
#define encode_colors(colors, values) transform_colors((colors).encode, ENCODE_TERMS, values)

INLINE void write_plane(const image out, const int plane, const int layout, int x, int y, pixels components)
{
    pixels values;
    bool written = false;
    UNROLLED_FOR (i, 4)
        if (IS_IN_PLANE(layout, i, plane)) {
            values.channel[CHANNEL_OF(layout, i)] = saturate(out, components.channel[i]);
            written = true;
        }
    if (written)
        store_pixels(out, x, y, values);
}

/* Saturates and stores a run of components, in planes that lie on one grid. Rows below them are skipped. */
INLINE void write_frame(FRAME_PARAMETERS, int x, int y, pixels components)
{
    if (y >= plane0.height)
        return;
    write_plane(plane0, 0, layout, x, y, components);
    write_plane(plane1, 1, layout, x, y, components);
    write_plane(plane2, 2, layout, x, y, components);
    write_plane(plane3, 3, layout, x, y, components);
}
