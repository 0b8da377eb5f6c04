/* An input of clcombine: its caps, and its frame on the device. For the aggregator's thread. */
#pragma once

#include "base/input.h"
#include "elements/pixel/combine-pairing.h"

typedef struct {
    GstAggregatorPad parent;
    GstCaps *caps;
    GstClimgInput input;
    GstClimgFollower follower; /* not for sink_0 */

    /* The frame in use, which may be older than the caps. */
    GstBuffer *given, *usable;
    ClimgFrame frame;
} GstClimgCombinePad;

GType gst_climg_combine_pad_get_type(void);

bool gst_climg_combine_pad_set_caps(GstClimgCombinePad *pad, GstCaps *caps, ClimgDevice *device,
                                    GError **error);
/* Back to having no caps and no frame. */
void gst_climg_combine_pad_reset(GstClimgCombinePad *pad);

/* Makes `buffer`, which came with the present caps unless it is in use already, the frame in use. */
bool gst_climg_combine_pad_use(GstClimgCombinePad *pad, GstBuffer *buffer, ClimgDevice *device,
                               GError **error);
void gst_climg_combine_pad_forget(GstClimgCombinePad *pad);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClimgCombinePad, gst_object_unref)
