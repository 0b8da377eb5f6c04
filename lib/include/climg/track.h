#pragma once

#include <climg/image.h>

G_BEGIN_DECLS

#define CLIMG_MAX_TRACK_WINDOW 41

typedef struct {
    gsize size;
    int window;            /* the side of the square that is matched: 3 to CLIMG_MAX_TRACK_WINDOW */
    int iterations;        /* at most, on each level: 1 to 100 */
    double epsilon;        /* a step shorter than this, in pixels, is the last */
    double min_eigenvalue; /* a flatter window is lost; as OpenCV's minEigThreshold, for every depth */
    bool ignore_offset;    /* matches windows whatever their mean brightness */
} ClimgTrackParams;

#define CLIMG_TRACK_PARAMS_INIT                             \
    {                                                       \
        sizeof(ClimgTrackParams), 21, 30, 0.01, 1e-4, false \
    }

/* Pyramidal Lucas-Kanade, as cv::calcOpticalFlowPyrLK. `from` and `to` are pyramids of `levels` images, as
 * climg_build_pyramid() fills them, of one size and type, with one channel. `points` is a 32FC2 or 32FC4
 * image that starts with x and y in `from`. `tracks` is a 32FC4 image of the same size, which gets x and y in
 * `to`; 1 if the point was found and 0 if not; and the windows' mean absolute difference. A point that is
 * NaN, or that starts or ends outside the picture, is not found. */
CLIMG_API bool climg_track_points(const ClimgImage *from, const ClimgImage *to, int levels,
                                  const ClimgImage *points, const ClimgImage *tracks,
                                  const ClimgTrackParams *params, GError **error);

typedef enum {
    CLIMG_FIT_SIMILARITY, /* a shift, a turn and a scale */
    CLIMG_FIT_HOMOGRAPHY,
} ClimgFitModel;

typedef struct {
    gsize size;
    ClimgFitModel model;
    double threshold; /* the farthest that an inlier lands from its partner, in pixels */
    int attempts;     /* random samples to try, at most */
} ClimgFitParams;

#define CLIMG_FIT_PARAMS_INIT                                 \
    {                                                         \
        sizeof(ClimgFitParams), CLIMG_FIT_SIMILARITY, 3, 2000 \
    }

/* The 3x3 matrix, by row, that takes most of the `count` x y pairs of `from` to those of `to`. It runs on the
 * host, and equal input gives equal results. Pairs that are not finite are outliers. `inliers` is NULL, or
 * gets 1 or 0 for each pair. It is an error if the points do not determine a transform. */
CLIMG_API bool climg_fit_transform(const float *from, const float *to, int count, double matrix[9],
                                   guint8 *inliers, const ClimgFitParams *params, GError **error);

G_END_DECLS
