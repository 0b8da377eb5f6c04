/* Outlines and labels. Every item takes all of its tile's boxes, and keeps to its own runs, so boxes that
 * overlap are drawn in order. */
#include "compose/boxes-args.h"
#include "compose/canvas.h"

INLINE bool meets(const SmallArea area, const Area other)
{
    return other.left < area.right && other.right > area.left && other.top < area.bottom &&
           other.bottom > area.top;
}

INLINE bool holds(const SmallArea area, const Area other)
{
    return other.left >= area.left && other.right <= area.right && other.top >= area.top &&
           other.bottom <= area.bottom;
}

/* The pixels of `width` by `height` samples of the canvas. */
INLINE Area pixels_of(int x, int y, int width, int height)
{
    const Area area = {x * CANVAS_STEP(0), y * CANVAS_STEP(1), (x + width) * CANVAS_STEP(0),
                       (y + height) * CANVAS_STEP(1)};
    return area;
}

INLINE bool marks(const BoxArg *box, const Area area)
{
    return (meets(box->outline, area) && !holds(box->hole, area)) || meets(box->plate, area);
}

/* 1 or 0. */
INLINE vfloat inside(const SmallArea area, vint x, int y)
{
    const uint width = y >= area.top && y < area.bottom ? area.right - area.left : 0;
    return as_vuint(x - (int)area.left) < width ? (vfloat)1 : (vfloat)0;
}

INLINE void draw_box(const int2 tile_index, FRAME_PARAMETERS, const image text, const Color black,
                     const Color white, const BoxArg *box)
{
    FOR_EACH_RUN (x, y, plane0.width, plane0.height) {
        const Area run = pixels_of(x, y, LANES, 1);
        if (!marks(box, run))
            continue;
        vfloat covered = 0, ink = 0;
        UNROLLED_FOR (i, CANVAS_STEP(0) * CANVAS_STEP(1)) {
            const vint across = run.left + lane_numbers() * CANVAS_STEP(0) + i % CANVAS_STEP(0);
            const int down = run.top + i / CANVAS_STEP(0);
            const vfloat line = inside(box->outline, across, down) - inside(box->hole, across, down);
            const vfloat plate = inside(box->plate, across, down);
            covered += GREATER(line, plate);
            if (!meets(box->plate, run))
                continue;
            const vint column = limit_int(across + (box->label_x - box->plate.left), 0, text.width - 1);
            const int row = clamp(down + box->label_y - box->plate.top, 0, text.height - 1);
            ink += plate * gather_pixels(text, column, (vint)row).channel[0];
        }

        ink *= gain_for(255 * covered);
        pixels color;
        UNROLLED_FOR (i, 4) {
            const float plate = box->color[i] * ((i < 3 ? full_scale(plane0) : 1) / 65535);
            const float letter = i == 3 ? 1 : box->has_white_text ? white.component[i] : black.component[i];
            color.channel[i] = plate + (letter - plate) * ink;
        }
        blend_run(plane0, plane1, plane2, plane3, layout, black, x, y, color,
                  covered * (1.0f / (CANVAS_STEP(0) * CANVAS_STEP(1))), CLIMG_BLEND_OVER);
    }
}

/* One word of the set of boxes that reach between two pixels along an axis. */
INLINE uint boxes_between(constant BoxTable *table, const int axis, int first, int end, int word)
{
    const int shift = table->band_shift[axis];
    uint boxes = 0;
    for (int band = first >> shift; band <= min((end - 1) >> shift, BOX_BANDS - 1); band++)
        boxes |= table->bands[axis][band][word];
    return boxes;
}

PART draw_boxes(const int2 tile_index, FRAME_ARG(dst), IMAGE_ARG(labels), const Color black,
                const Color white, constant BoxTable *table)
{
    const Area tile = pixels_of(TILE_X, TILE_Y, TILE_WIDTH, TILE_HEIGHT);
#pragma unroll 1
    for (int word = 0; word < BOX_WORDS; word++) {
        uint near = boxes_between(table, 0, tile.left, tile.right, word) &
                    boxes_between(table, 1, tile.top, tile.bottom, word);
        for (; near; near &= near - 1) {
            const BoxArg box = table->boxes[32 * word + 31 - clz(near & -near)];
            if (marks(&box, tile))
                draw_box(tile_index, FRAME(dst), IMAGE(labels), black, white, &box);
        }
    }
}
