/* Scales, converts and blends several layers of one type, which must not share a run of the canvas. Their
 * tiles lie one below the other in the grid, and their planes one after the other in the images.
 *
 *   LAYER_PLANES, LAYER_LAYOUT  as a frame's, of the components that this grid of the canvas needs
 *   LAYER_ALPHA                 what a layer's fourth component is
 *   GRID                        which half of the table is for these planes of the canvas
 *   TERMS, ENCODE_TERMS         the factors of the layers' matrices, and of the table's, that are not zero */
#include "common/light.h"
#include "compose/canvas.h"
#include "compose/layer-filter.h"

#define MOST_LAYERS (LAYER_IMAGES / LAYER_PLANES)

/* `other` is of the same type wherever it is taken. */
INLINE image or_else(image usual, const image other, bool takes_other)
{
    usual.bytes = takes_other ? other.bytes : usual.bytes;
    usual.stride = takes_other ? other.stride : usual.stride;
    usual.width = takes_other ? other.width : usual.width;
    usual.height = takes_other ? other.height : usual.height;
    return usual;
}

#define OR_IMAGE(usual, plane, index) or_else(usual, IMAGE(src##index), slot *LAYER_PLANES + plane == index)
#define LAYER_PLANE(plane)                                                                                 \
    OR_IMAGE(                                                                                              \
        OR_IMAGE(OR_IMAGE(OR_IMAGE(OR_IMAGE(IMAGE(src##plane), plane, 1), plane, 2), plane, 3), plane, 4), \
        plane, 5)

INLINE pixels straight_color(const image in, const block *scaled, int row, const Color black)
{
    pixels color;
    UNROLLED_FOR (i, 4)
        color.channel[i] = HAS_COMPONENT(LAYER_LAYOUT, i) ? scaled->rows[i][row] : (vfloat)0;
    if (LAYER_ALPHA == ALPHA_PREMULTIPLIED)
        return scale_from_black(color, black, gain_for(color.channel[3] * (1 / full_scale(in))));
    if (LAYER_ALPHA == ALPHA_STRAIGHT) {
        const vfloat gain = reciprocal_of(GREATER(color.channel[3], (vfloat)0) + least_weight(in));
        UNROLLED_FOR (i, 3)
            color.channel[i] *= gain;
    }
    return color;
}

/* Of samples along an axis of `length`, whose first and last are covered as `edges` say. */
INLINE vfloat coverage_of(vint index, int length, float first_edge, float last_edge)
{
    const vfloat inner = index == length - 1 ? (vfloat)last_edge : (vfloat)1;
    return as_vuint(index) >= (uint)length ? (vfloat)0 : index == 0 ? inner * first_edge : inner;
}

PART draw_layers(const int2 tile_index, SHARED group_memory *shared, FRAME_ARG(dst), IMAGE_ARG(src0),
                 IMAGE_ARG(src1), IMAGE_ARG(src2), IMAGE_ARG(src3), IMAGE_ARG(src4), IMAGE_ARG(src5),
                 constant LayerTable *table, LIGHT_ARG)
{
    int slot = 0;
    UNROLLED_FOR (i, MOST_LAYERS - 1)
        slot += tile_index.y >= table->grids[GRID][i + 1].first_row;
    constant GridLayer *layer = &table->grids[GRID][slot];
    const Area area = layer->area;
    const ColorMatrix matrix = layer->matrix;
    const Color layer_black = layer->black, black = table->black;
    const light_map light = LIGHT_MAP;
    const int width = area.right - area.left, height = area.bottom - area.top;
    const int left = tile_index.x * layer->strip - area.left % LANES;
    const int top = (tile_index.y - layer->first_row) * TILE_HEIGHT;
    const int bottom = left < width ? min(top + TILE_HEIGHT, height) : top;

    for (int y = top; y < bottom; y += LANES) {
        const band at = {left, min(left + layer->strip, width), y, min(y + LANES, bottom)};
        block blocks[ITEM_BLOCKS];
        scale_plane(shared, LAYER_PLANE(0), 0, layer, at, blocks);
        if (LAYER_PLANES > 1)
            scale_plane(shared, LAYER_PLANE(1), 1, layer, at, blocks);
        if (LAYER_PLANES > 2)
            scale_plane(shared, LAYER_PLANE(2), 2, layer, at, blocks);

        FOR_EACH_ITEM_BLOCK(b, x, at)
        {
            const vfloat across = coverage_of(x + lane_numbers(), width, layer->edges[0], layer->edges[2]);
            const bool replaces = layer->replaces && !any_negative(as_vint(across - 1));
            FOR_EACH_BLOCK_ROW(row)
            {
                if (y + row >= bottom)
                    continue;
                const float down =
                    (y + row == 0 ? layer->edges[1] : 1) * (y + row == height - 1 ? layer->edges[3] : 1);
                pixels color = straight_color(IMAGE(src0), &blocks[b], row, layer_black);
                color.channel[3] = limit(color.channel[3], 0, full_scale(IMAGE(src0)));
                color = transform_colors(matrix, TERMS, color);
                if (LIGHT_STEPS)
                    color = transform_colors(table->encoding, ENCODE_TERMS, convert_light(&light, color));
                if (replaces && down == 1)
                    replace_run(FRAME(dst), area.left + x, area.top + y + row, color);
                else
                    blend_run(FRAME(dst), black, area.left + x, area.top + y + row, color, across * down,
                              layer->blend);
            }
        }
    }
}
