#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_MEAN_SHIFT_RADIUS 127

typedef struct {
    gsize size;
    int spatial_radius;  /* of the square window, from 1 */
    int max_iterations;  /* 1 to 100 */
    double color_radius; /* pixels of the window count if their colour is no further than this */
    /* A pixel stops when it does not move, or when |dx| + |dy| and its squared change of colour add up to no
     * more than this. */
    double epsilon;
    bool alpha_first; /* the channel that is kept as it is comes first, rather than last */
} ClimgMeanShiftParams;

#define CLIMG_MEAN_SHIFT_PARAMS_INIT                     \
    {                                                    \
        sizeof(ClimgMeanShiftParams), 5, 5, 20, 1, false \
    }

/* cv::pyrMeanShiftFiltering with no pyramid, between 8UC4 images of one size. `positions` is NULL, or a 16SC2
 * image that gets the x and y at which each pixel ended. */
CLIMG_API bool climg_mean_shift(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *positions,
                                const ClimgMeanShiftParams *params, GError **error);

/* Paints each region with its mean colour in the source. As in cv::cuda::meanShiftSegmentation, neighbours
 * are in one region if their squared distances after the shift are below the two radii, and a region of fewer
 * than `min_size` pixels then joins the neighbour nearest in colour. Regions are merged on the host, so this
 * waits for the device. A side is limited to 32768. */
CLIMG_API bool climg_mean_shift_segment(const ClimgImage *src, const ClimgImage *dst, int min_size,
                                        const ClimgMeanShiftParams *params, GError **error);

/* For RGB frames of four channels. */
CLIMG_API bool climg_mean_shift_frame(const ClimgFrame *src, const ClimgFrame *dst,
                                      const ClimgMeanShiftParams *params, GError **error);
CLIMG_API bool climg_mean_shift_segment_frame(const ClimgFrame *src, const ClimgFrame *dst, int min_size,
                                              const ClimgMeanShiftParams *params, GError **error);

G_END_DECLS
