/* How the camera moved between two frames: corners of one are tracked into the other on the device, and a
 * similarity is fitted to them on the host. */
#pragma once

#include "ops/temporal/levels.h"
#include "ops/temporal/similarity.h"
#include <climg/frame.h>

#define CLIMG_LANDMARK_CELLS 240

/* What kernels/temporal/cell-corners.cl finds in a cell. */
typedef struct {
    float corner[2], response, brightness;
} ClimgCell;

/* What is kept of a frame to track from or into. */
typedef struct {
    ClimgLevels levels;
    ClimgImage corners;
    ClimgCell cells[CLIMG_LANDMARK_CELLS]; /* the same, once they have been read */
    int corner_count;
    double sharpness;      /* the corners' typical response */
    double scale;          /* the frame's pixels to one of the first level's */
    double complex centre; /* in the frame's pixels */
    double pixel_aspect;
} ClimgLandmarks;

/* Queues their making. They are counted references. */
ClimgLandmarks *climg_landmarks_new(const ClimgFrame *frame, double pixel_aspect, GError **error);
ClimgLandmarks *climg_landmarks_ref(ClimgLandmarks *landmarks);
void climg_landmarks_unref(ClimgLandmarks *landmarks);

/* Waits for the corners, which all that follows but the tracking needs. */
bool climg_landmarks_read(ClimgLandmarks *landmarks, GError **error);

bool climg_landmarks_are_trackable(const ClimgLandmarks *landmarks);

/* Judged by the cells' brightness: a blank frame has no large shapes, and alike frames have the same ones. */
bool climg_landmarks_are_blank(const ClimgLandmarks *landmarks);
bool climg_landmarks_are_alike(const ClimgLandmarks *a, const ClimgLandmarks *b);

/* Queues the tracking of the corners of `from`, into a new image, and the download of both. */
bool climg_landmarks_track(const ClimgLandmarks *from, const ClimgLandmarks *to, ClimgImage *tracks,
                           GError **error);

typedef struct {
    int support;         /* the corners that agree with `map`; 0 if the motion is unknown */
    ClimgSimilarity map; /* in the coordinates of camera-path.h */
} ClimgCameraMotion;

/* Waits for the tracks. */
bool climg_landmarks_fit(const ClimgLandmarks *from, const ClimgImage *tracks, ClimgCameraMotion *motion,
                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgLandmarks, climg_landmarks_unref)
