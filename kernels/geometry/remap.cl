#include "common/sample.h"

/* On a GPU an item reads the map for several rows before it uses any, to overlap the loads' latency. */
#define ROWS (GPU ? 2 : 1)

PART remap(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst), IMAGE_ARG(map_x), IMAGE_ARG(map_y),
           const border edge)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, LANES, ROWS, out.width, out.height) {
        pixels at[ROWS];
        UNROLLED_FOR (row, ROWS) {
            at[row] = load_pixels(IMAGE(map_x), x, LESSER(y + row, out.height - 1));
            if (CHANNELS_OF(map_x) == 1)
                at[row].channel[1] = load_samples(IMAGE(map_y), x, LESSER(y + row, out.height - 1));
        }
        UNROLLED_FOR (row, ROWS)
            if (y + row < out.height)
                store_encoded(out, x, y + row, sample_at(in, at[row].channel[0], at[row].channel[1], edge));
    }
}
