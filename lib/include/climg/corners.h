#pragma once

#include <climg/derivative.h>
#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_CORNER_BLOCK 63

typedef enum {
    CLIMG_CORNER_HARRIS,
    CLIMG_CORNER_MIN_EIGENVALUE,
} ClimgCornerMethod;

typedef struct {
    gsize size;
    ClimgCornerMethod method;
    ClimgBorder border; /* a constant one is 0 */
    int block_size;     /* an even one is anchored at size / 2 */
    int aperture_size;  /* of the Sobel operator: 1, 3, 5 or 7; or CLIMG_APERTURE_SCHARR */
    double k;           /* the weight of the squared trace in Harris's response */
} ClimgCornerResponseParams;

#define CLIMG_CORNER_RESPONSE_PARAMS_INIT                                                            \
    {                                                                                                \
        sizeof(ClimgCornerResponseParams), CLIMG_CORNER_HARRIS, CLIMG_BORDER_REFLECT_101, 3, 3, 0.04 \
    }

/* cv::cornerHarris or cv::cornerMinEigenVal, from one channel to 32FC1 of the same size. The full scale of an
 * integer depth counts as 1. Each of `dx` and `dy` is NULL, or a 32FC1 image that gets the derivative, scaled
 * as it enters the block's sums. */
CLIMG_API bool climg_corner_response(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *dx,
                                     const ClimgImage *dy, const ClimgCornerResponseParams *params,
                                     GError **error);

typedef struct {
    int x, y;
    float response;
} ClimgCorner;

typedef struct {
    gsize size;
    double quality;      /* a corner is above this part of the greatest response: 0 to 1 */
    double min_distance; /* a corner is dropped if a stronger one is nearer than this */
    int max_corners;     /* 0 for no limit */
} ClimgPickCornersParams;

#define CLIMG_PICK_CORNERS_PARAMS_INIT                \
    {                                                 \
        sizeof(ClimgPickCornersParams), 0.01, 1, 1000 \
    }

/* The corners that cv::goodFeaturesToTrack takes from a 32FC1 response, strongest first. This waits for the
 * device, but only a list of peaks comes to the host. Release `*corners` with g_free(). */
CLIMG_API bool climg_pick_corners(const ClimgImage *response, ClimgCorner **corners, int *count,
                                  const ClimgPickCornersParams *params, GError **error);

/* Draws a cross, 7 pixels wide and of the colour 0xAARRGGBB, at each corner. */
CLIMG_API bool climg_draw_corners(const ClimgFrame *dst, const ClimgCorner *corners, int count, guint32 argb,
                                  GError **error);

/* The response to a progressive frame's luma. */
CLIMG_API bool climg_frame_corner_response(const ClimgFrame *src, const ClimgImage *dst,
                                           const ClimgCornerResponseParams *params, GError **error);

G_END_DECLS
