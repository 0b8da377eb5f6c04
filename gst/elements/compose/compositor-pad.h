/* An input of clcompositor. Where nothing else is said, its fields and calls are for the aggregator's thread.
 */
#pragma once

#include "base/input.h"
#include "base/values.h"
#include "elements/compose/compositor-layout.h"
#include <gst/video/gstvideoaggregator.h>

/* Where a layer lies in a picture of `size`. */
typedef struct {
    ClimgRegion box;
    int size[2];
    double matrix[9];
} GstClimgPlace;

typedef struct {
    GstVideoAggregatorPad parent;
    guint64 number; /* in its name */
    GstClimgValues values;
    GstClimgInput input;
    GstVideoInfo input_info; /* the parent's, when `input` last followed it */
    bool may_have_fields, has_warned_of_crop;
    ClimgScene *scene;
    int was_flushed; /* atomic */

    GstBuffer *given, *usable; /* the frame that is on the device, and what keeps it there */
    ClimgFrame frame;

    GQueue sets;            /* climg-set events that wait for the next frame */
    GstBuffer *before_sets; /* the one that they came after */

    /* Under the object lock. */
    GstClimgVideo newest; /* of the last caps to arrive, which may still be queued; no `finfo` before any */
    GstClimgPlace place;
    ClimgMapping *mapping; /* for that place; NULL while it does not show */
} GstClimgCompositorPad;

GType gst_climg_compositor_pad_get_type(void);

/* References to the element's pads, lowest first. From any thread. */
GPtrArray *gst_climg_compositor_pads(gpointer element);

/* Its place among them by the number in its name. */
int gst_climg_compositor_pad_rank(const GstClimgCompositorPad *pad, const GPtrArray *pads);

/* Back to having no caps and no frame. */
void gst_climg_compositor_pad_reset(GstClimgCompositorPad *pad);

/* Takes up the caps of the present frame, and new values. */
bool gst_climg_compositor_pad_refresh(GstClimgCompositorPad *pad, ClimgDevice *device, GError **error);

/* After that: whether it has caps, and values that leave something to show. */
bool gst_climg_compositor_pad_has_picture(GstClimgCompositorPad *pad);

/* The values for the present frame, with its crop meta added to their crop. False if there is nothing to
 * show, as before the first frame, in a gap and after the end. */
bool gst_climg_compositor_pad_settings_for_frame(GstClimgCompositorPad *pad, GstClimgLayerSettings *settings);

/* For a layer that shows, before its frame is taken: passes on when that frame entered the pipeline. */
void gst_climg_compositor_pad_stamp(GstClimgCompositorPad *pad, GstBuffer *output);

bool gst_climg_compositor_pad_needs_host_copy(GstClimgCompositorPad *pad, const ClimgDevice *device);

/* Brings the present frame to the device, unless it has shown before. From any thread that the aggregator's
 * waits for. */
bool gst_climg_compositor_pad_take_frame(GstClimgCompositorPad *pad, ClimgDevice *device, GError **error);

/* Gives a layer that shows in a picture like `out` the present frame. */
bool gst_climg_compositor_pad_show(GstClimgCompositorPad *pad, ClimgLayer *layer, const GstClimgVideo *out,
                                   ClimgDevice *device, GError **error);
void gst_climg_compositor_pad_hide(GstClimgCompositorPad *pad);

/* Of a layer that shows. */
void gst_climg_compositor_pad_copy_regions(GstClimgCompositorPad *pad, GstBuffer *output);

/* Sends a copy of an event upstream if its pointer is on the layer. From any thread. */
bool gst_climg_compositor_pad_point(GstClimgCompositorPad *pad, GstEvent *event);

/* A climg-set applies from the frame behind it, which the aggregator may not take for a while. The first call
 * queues one, and the second applies those whose frame has come. */
void gst_climg_compositor_pad_hold_set(GstClimgCompositorPad *pad, GstEvent *event, GstClimgValues *values);
void gst_climg_compositor_pad_release_sets(GstClimgCompositorPad *pad, GstClimgValues *values);
