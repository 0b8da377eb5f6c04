/* The part of its input that an element shows. */
#pragma once

#include "base/settings.h"
#include "library/shared/video.h"

/* The pixels that are left out, across and down. */
typedef struct {
    double before[2], after[2];
} GstClimgCrop;

#define GST_CLIMG_CROP_SIDE(Settings, field, side)       \
    GST_CLIMG_DOUBLE(Settings, crop.field, "crop-" side, \
                     "Pixels of the input to leave out at the " side ", whole or not", 0, CLIMG_MAX_SIDE, 0)

/* The properties for a member named `crop`. */
#define GST_CLIMG_CROP(Settings)                                                                        \
    GST_CLIMG_CROP_SIDE(Settings, before[0], "left"), GST_CLIMG_CROP_SIDE(Settings, after[0], "right"), \
        GST_CLIMG_CROP_SIDE(Settings, before[1], "top"), GST_CLIMG_CROP_SIDE(Settings, after[1], "bottom")

/* What is left of a frame's width (axis 0) or height. */
double gst_climg_cropped_side(const GstClimgCrop *crop, const GstClimgVideo *video, int axis);

/* That something is left. */
bool gst_climg_crop_check(const GstClimgCrop *crop, const GstClimgVideo *video, GError **error);

/* Also leaves out what a crop meta does, unless the caps' frame is already its window. */
void gst_climg_crop_add_meta(GstClimgCrop *crop, GstBuffer *buffer, const GstClimgVideo *video);
