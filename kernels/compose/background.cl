#include "compose/background-args.h"
#include "compose/canvas.h"

/* The area starts on a run, and its last runs are painted whole. */
PART paint_background(const int2 tile_index, FRAME_ARG(dst), const Area area, const Checker checker)
{
    FOR_EACH_RUN (across, down, area.right - area.left, area.bottom - area.top) {
        const int x = area.left + across, y = area.top + down;
        const vint square = ((x + lane_numbers()) * CANVAS_STEP(0) ^ y * CANVAS_STEP(1)) & CHECKER_SIDE;
        pixels color;
        UNROLLED_FOR (i, 4)
            color.channel[i] =
                square == 0 ? (vfloat)checker.colors[0].component[i] : (vfloat)checker.colors[1].component[i];
        write_frame(FRAME_PLANES(dst), WRITTEN_LAYOUT, x, y, color);
    }
}
