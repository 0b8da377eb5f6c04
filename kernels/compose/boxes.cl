/* Outlines and labels. Every item walks the whole list, and keeps to its own runs, so boxes that overlap are
 * drawn in order. */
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

INLINE bool marks(constant BoxArg *box, const Area area)
{
    return (meets(box->outline, area) && !holds(box->hole, area)) || meets(box->plate, area);
}

/* 1 or 0. */
INLINE vfloat inside(const SmallArea area, vint x, int y)
{
    const uint width = y >= area.top && y < area.bottom ? area.right - area.left : 0;
    return as_vuint(x - (int)area.left) < width ? (vfloat)1 : (vfloat)0;
}

PART draw_boxes(const int2 tile_index, FRAME_ARG(dst), IMAGE_ARG(labels), const Color black,
                const Color white, const int count, constant BoxArg *boxes)
{
    const image out = IMAGE(dst0), text = IMAGE(labels);
    const Area tile = pixels_of(TILE_X, TILE_Y, TILE_WIDTH, TILE_HEIGHT);
    for (constant BoxArg *box = boxes; box < boxes + count; box++) {
        if (!marks(box, tile))
            continue;
        FOR_EACH_RUN (x, y, out.width, out.height) {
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
                const float plate = box->color[i] * ((i < 3 ? full_scale(out) : 1) / 65535);
                const float letter = i == 3                ? 1
                                     : box->has_white_text ? white.component[i]
                                                           : black.component[i];
                color.channel[i] = plate + (letter - plate) * ink;
            }
            blend_run(FRAME(dst), black, x, y, color, covered * (1.0f / (CANVAS_STEP(0) * CANVAS_STEP(1))),
                      CLIMG_BLEND_OVER);
        }
    }
}
