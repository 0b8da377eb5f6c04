/* Where a steady camera looks, given how the real one moved. Coordinates are square, from the frame's centre.
 * A view maps the steady picture, once it is cropped, into a frame. */
#pragma once

#include "ops/temporal/similarity.h"
#include <climg/stabilize.h>

typedef struct {
    ClimgSimilarity to_previous; /* from this frame's coordinates */
    bool starts_shot;
} ClimgCameraStep;

typedef struct {
    GArray *steps; /* of ClimgCameraStep: some that were shown, and then those to come */
    int shown;
    bool has_views;
    ClimgSimilarity views[2]; /* the last two, in the coordinates of the frame last shown */
    int frames_off_tripod;
} ClimgCameraPath;

void climg_camera_path_init(ClimgCameraPath *path);
void climg_camera_path_clear(ClimgCameraPath *path);

void climg_camera_path_add(ClimgCameraPath *path, ClimgSimilarity to_previous);

/* Declares that the step added last was a cut. */
void climg_camera_path_cut(ClimgCameraPath *path);

/* Steps that were added, and are still to be shown. */
int climg_camera_path_waiting(const ClimgCameraPath *path);

/* The view for the first of those. `corner` is the frame's bottom right pixel. */
ClimgSimilarity climg_camera_path_next(ClimgCameraPath *path, double complex corner,
                                       const ClimgStabilizeParams *params);
