#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_MORPHOLOGY_SIZE 255 /* for every structuring element but a rectangle */
#define CLIMG_MAX_MORPHOLOGY_RECT_SIZE 2047
#define CLIMG_MAX_MORPHOLOGY_ITERATIONS 255

typedef enum {
    CLIMG_MORPHOLOGY_ERODE,
    CLIMG_MORPHOLOGY_DILATE,
    CLIMG_MORPHOLOGY_OPEN,      /* erode, then dilate */
    CLIMG_MORPHOLOGY_CLOSE,     /* dilate, then erode */
    CLIMG_MORPHOLOGY_GRADIENT,  /* dilated - eroded */
    CLIMG_MORPHOLOGY_TOP_HAT,   /* source - opened */
    CLIMG_MORPHOLOGY_BLACK_HAT, /* closed - source */
} ClimgMorphologyOperation;

/* As cv::getStructuringElement. */
typedef enum {
    CLIMG_MORPHOLOGY_SHAPE_RECT,
    CLIMG_MORPHOLOGY_SHAPE_CROSS, /* through the anchor */
    CLIMG_MORPHOLOGY_SHAPE_ELLIPSE,
} ClimgMorphologyShape;

typedef struct {
    gsize size;
    ClimgMorphologyShape shape;
    int kernel_width, kernel_height; /* a height of 0 is the width */
    int anchor_x, anchor_y;          /* -1 is size / 2 */
    int iterations;                  /* of each erosion and dilation; 0 leaves the image as it is */
    /* For a plane that is subsampled along an axis, where the shape's radius is halved and rounded up. They
     * are an error with a mask or an anchor. */
    bool subsampled_x, subsampled_y;
} ClimgMorphologyParams;

#define CLIMG_MORPHOLOGY_PARAMS_INIT                                                              \
    {                                                                                             \
        sizeof(ClimgMorphologyParams), CLIMG_MORPHOLOGY_SHAPE_RECT, 3, 0, -1, -1, 1, false, false \
    }

/* cv::morphologyEx, between images of one size and type. Pixels beyond the edge are ignored. `mask` is NULL,
 * or takes the place of the shape: a byte for each of the kernel's pixels, by row, where 0 leaves it out.
 * A rectangle's cost grows with the logarithm of its size, and any other element's with its area. */
CLIMG_API bool climg_morphology(const ClimgImage *src, const ClimgImage *dst,
                                ClimgMorphologyOperation operation, const guint8 *mask,
                                const ClimgMorphologyParams *params, GError **error);

CLIMG_API bool climg_morphology_frame(const ClimgFrame *src, const ClimgFrame *dst,
                                      ClimgMorphologyOperation operation, const ClimgMorphologyParams *params,
                                      GError **error);

G_END_DECLS
