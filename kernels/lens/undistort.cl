#include "common/shrink.h"
#include "lens/lens.h"

/* A position is a long chain of arithmetic. A CPU overlaps chains only if no sampling comes between. */
#define RUNS (GPU ? 1 : TILE_WIDTH / LANES)

/* The short way round, for a step across the seam of a 360-degree picture. */
INLINE place step_between(const image in, const points from, const points to)
{
    const vfloat x = to.x - from.x, width = (float)in.width;
    const place step = {x > width / 2 ? x - width : x < -width / 2 ? x + width : x, to.y - from.y};
    return step;
}

/* `aspect` is that of the plane's samples. */
PART undistort(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst), const ClimgLensArg view,
               const border edge, const float aspect)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, RUNS * LANES, 1, out.width, out.height) {
        /* To filter, each run also needs those a pixel to its right and a pixel below. */
        points at[FILTERS ? 3 : 1][RUNS];
        for (int i = 0; i < (FILTERS ? 3 : 1); i++)
            for (int run = 0; run < RUNS; run++)
                at[i][run] = positions_in_picture(view, x + run * LANES + (i == 1), y + (i == 2));
        for (int run = 0; run < RUNS && x + run * LANES < out.width; run++) {
            const points here = at[0][run];
            encoded values = sample_at(in, here.x, here.y, edge);
#if FILTERS
            const footprint reach = {
                {here.x, here.y}, step_between(in, here, at[1][run]), step_between(in, here, at[2][run])};
            values = filter_where_shrunk(in, values, reach, aspect, edge);
#endif
            store_encoded(out, x + run * LANES, y, values);
        }
    }
}
