/* Launching kernels/compose/layers.cl. */
#pragma once

#include "compose/layers-args.h"
#include "ops/compose/canvas.h"

/* A layer that shows. Its source has a size, and its frame has been checked and has no plane of alpha. */
typedef struct {
    ClimgLayer layer;
    Area area; /* of the canvas; the bounds of what shows */
    /* By the order of an area's fields: an edge that cuts through chroma samples leaves their other pixels
     * in view. */
    bool shares_edge[4];
} ClimgShownLayer;

/* Whether nothing under it shows. */
bool climg_layer_hides(const ClimgLayer *layer);

/* Layers of one batch. */
typedef struct {
    int count;
    const ClimgShownLayer *layers[LAYER_IMAGES];
} ClimgLayerBatch;

/* Whether one launch can draw both, as far as their types go. A layer whose light is converted is drawn
 * alone. */
bool climg_batch_takes(const ClimgCanvas *canvas, const ClimgLayerBatch *batch, const ClimgShownLayer *layer);

/* The pixels whose samples drawing the layer may rewrite. */
Area climg_layer_reach(const ClimgCanvas *canvas, const ClimgShownLayer *layer);

/* The layers' reaches must not meet. */
bool climg_draw_batch(const ClimgCanvas *canvas, const ClimgLayerBatch *batch, GError **error);
