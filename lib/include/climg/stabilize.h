#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_SMOOTHING 300

/* A camera's path through one stream. Frames are pushed in order, and a matrix is pulled for each. Those that
 * have been pushed after a frame are its look-ahead. One thread at a time may use it. */
typedef struct ClimgStabilizer ClimgStabilizer;

typedef struct {
    gsize size;
    int smoothing; /* in frames, 1 to CLIMG_MAX_SMOOTHING; swings that take up to twice as long are removed */
    double crop;   /* the share of the width and of the height that is given up: 0 to 0.5 */
    bool tripod;   /* holds the first view, for as long as the crop allows */
    double pixel_aspect_ratio; /* a pixel's width over its height */
} ClimgStabilizeParams;

#define CLIMG_STABILIZE_PARAMS_INIT                     \
    {                                                   \
        sizeof(ClimgStabilizeParams), 15, 0.1, false, 1 \
    }

CLIMG_API ClimgStabilizer *climg_stabilizer_new(void);
CLIMG_API void climg_stabilizer_free(ClimgStabilizer *stabilizer);

/* Queues the measuring of the next frame's motion. The frame is not needed afterwards. It must have the size
 * and the device of the first. */
CLIMG_API bool climg_stabilizer_push(ClimgStabilizer *stabilizer, const ClimgFrame *src,
                                     const ClimgStabilizeParams *params, GError **error);

/* The 2x3 input-to-output matrix that steadies the oldest frame not yet pulled, for an output of its size. No
 * output pixel comes from outside the frame. The motion of the newest two frames of a look-ahead is not used,
 * so that this seldom waits for the device. */
CLIMG_API bool climg_stabilizer_pull(ClimgStabilizer *stabilizer, double matrix[6],
                                     const ClimgStabilizeParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgStabilizer, climg_stabilizer_free)

G_END_DECLS
