/* The regions that detectors attach to a buffer: region-of-interest metas, and the object detections of an
 * analytics meta. */
#pragma once

#include <climg/redact.h>
#include <gst/video/video.h>

/* No edge of a region lies further than this from the origin, so that their sums fit an int. */
#define GST_CLIMG_FARTHEST_EDGE (1 << 29)

typedef struct {
    ClimgRegion box; /* may leave the frame; a turned detection gives the upright box around it */
    GQuark type;     /* may be 0 */
    int id;
} GstClimgRegion;

/* An array of GstClimgRegion. Fails if the buffer has, or once had, regions that this build cannot read. */
GArray *gst_climg_regions_read(GstBuffer *buffer, GError **error);

/* Appends to `moved` a ClimgRegion for each place where the output shows `box`. Empty ones are ignored. */
typedef void (*GstClimgMoveRegion)(const ClimgRegion *box, GArray *moved, gpointer data);

/* Adds the regions of `input` to those that `output` has, with their ids, types, parameters and relations.
 * With no `move` they stay where they are. Analytics ids are places in the output's one list, so those of a
 * second input follow the first's. */
void gst_climg_regions_copy(GstBuffer *output, GstBuffer *input, GstClimgMoveRegion move, gpointer data);

/* Whether gst_climg_regions_copy() takes care of `meta`, so that it must not be copied in any other way. */
bool gst_climg_meta_holds_regions(const GstMeta *meta);

/* gst_climg_regions_copy() for one such meta of `input`. */
void gst_climg_regions_copy_meta(GstBuffer *output, GstBuffer *input, GstMeta *meta, GstClimgMoveRegion move,
                                 gpointer data);
