/* What clredact keeps of the regions that come with its frames, and which of them it hides. */
#pragma once

#include <gst/video/video.h>
#include <stdbool.h>

/* Starts as zeros. */
typedef struct {
    GArray *held; /* of GstClimgHeldRegion: the current frame's regions, and those held from earlier ones */
    GstClockTime last_time;
    bool has_last_time; /* clear it where the stream's time may jump */

    char *types; /* the list that the next field is about */
    bool has_matched_or_warned;
} GstClimgDetections;

/* Takes in the regions of the next frame. Fails if they cannot be read. */
bool gst_climg_detections_update(GstClimgDetections *self, GstBuffer *frame, const GstVideoInfo *info,
                                 GstClockTime hold, GError **error);

/* Appends a ClimgRegion for each region whose type is in the list `types`, or for all if that is empty. If
 * the list has never matched any, `element` warns once. */
void gst_climg_detections_choose(GstClimgDetections *self, GstElement *element, const char *types,
                                 const GstVideoInfo *info, double margin, GArray *chosen);

void gst_climg_detections_clear(GstClimgDetections *self);
