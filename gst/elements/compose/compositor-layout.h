/* Where clcompositor's inputs go. */
#pragma once

#include "base/crop.h"

/* Of a pad. */
typedef struct {
    GstClimgSettings shared;
    int position[2], size[2];
    double alpha;
    int blend, sizing;
    GstClimgCrop crop;
    char *converter_config;
} GstClimgLayerSettings;

/* Of the element. */
typedef struct {
    GstClimgSettings shared;
    int background, layout, columns, max_threads;
    bool zero_is_unscaled, ignores_inactive_pads;
} GstClimgSceneSettings;

extern const GstClimgSchema gst_climg_layer_schema, gst_climg_scene_schema;

/* What the places of all layers depend on. */
typedef struct {
    const GstClimgSceneSettings *settings;
    int cell_count; /* of a grid; one for each pad */
    int size[2];
    int pixel_aspect[2];
} GstClimgLayout;

/* The layer for an input whose crop has passed, with the frame of `video`. */
ClimgLayer gst_climg_place_layer(const GstClimgLayout *layout, int cell,
                                 const GstClimgLayerSettings *settings, const GstClimgVideo *video);

/* Raises the layout's size to make room for such an input. */
void gst_climg_make_room(GstClimgLayout *layout, const GstClimgLayerSettings *settings,
                         const GstClimgVideo *video);

ClimgComposeParams gst_climg_background(const GstClimgSceneSettings *settings);
