/* The strongest corner in each cell of a grid, so that every part of the picture has an equal say. */
#include "common/image.h"

/* `points` has a pixel for each cell. It gets the corner's x and y times `scale`, or NaN if it is weak; its
 * response; and the cell's mean brightness. The cells leave out a `margin`. */
KERNEL cell_corners(IMAGE_ARG(picture), IMAGE_ARG(response), IMAGE_ARG(points), const int margin,
                    const float least, const float scale)
{
    const image in = IMAGE(response), out = IMAGE(points);
    const int2 cells = (int2)(out.width, out.height), area = (int2)(in.width, in.height) - 2 * margin;
    FOR_EACH_RUN (column, row, out.width, out.height) {
        const int2 first = margin + (int2)(column, row) * area / cells;
        const int2 end = margin + (int2)(column + 1, row + 1) * area / cells;
        float strongest = least;
        int2 best = -1;
        int sum = 0;
        for (int y = first.y; y < end.y; y++)
            for (int x = first.x; x < end.x; x++) {
                const float strength = *(global float *)pixel_address(in, x, y);
                best = strength > strongest ? (int2)(x, y) : best;
                strongest = GREATER(strength, strongest);
                sum += *pixel_address(IMAGE(picture), x, y);
            }
        const float2 corner = best.x < 0 ? NAN : (float2)(best.x, best.y) * scale;
        const float mean = (float)sum / max((end.x - first.x) * (end.y - first.y), 1);
        *(global float4 *)pixel_address(out, column, row) = (float4)(corner, strongest, mean);
    }
}
