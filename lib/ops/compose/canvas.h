/* A frame that is drawn on, as kernels/compose/canvas.h sees it. */
#pragma once

#include "frame/kernel.h"
#include "ops/compose/areas.h"
#include <climg/compose.h>

/* Its planes on one grid. */
typedef struct {
    ClimgGrid grid;
    ClimgFrameArg planes;
} ClimgCanvasPart;

typedef struct {
    ClimgFrame frame;
    Area picture;
    Color black;
    int part_count;
    ClimgCanvasPart parts[2]; /* chroma is first, since it reads the alpha that the other part changes */
} ClimgCanvas;

/* Calls `draw` for a checked frame, or for a planar twin of a packed one, which starts with its contents if
 * it `is_kept`. */
bool climg_draw_on(const ClimgFrame *frame, bool is_kept,
                   bool (*draw)(const ClimgCanvas *canvas, gconstpointer data, GError **error),
                   gconstpointer data, GError **error);

/* Starts a launch's lists with FRAME_ARG(dst) and its constants. */
ClimgLaunchLists climg_canvas_lists(const ClimgCanvas *canvas, const ClimgCanvasPart *part);

/* The samples of the part that an area's pixels belong to. */
Area climg_canvas_samples(const ClimgCanvasPart *part, Area area);

/* The frame's samples for 0xAARRGGBB, with straight alpha. */
Color climg_color_in(const ClimgFrame *frame, guint32 argb);

int climg_alpha_kind(const ClimgFrame *frame);

bool climg_paint_background(const ClimgCanvas *canvas, Area area, const ClimgComposeParams *params,
                            GError **error);
