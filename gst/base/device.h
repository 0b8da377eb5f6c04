/* Sharing a device among the elements of a pipeline. */
#pragma once

#include <climg/climg.h>
#include <gst/climg/context.h>

/* The device that `selector` names. An empty one takes the device of a neighbour or of the pipeline, if there
 * is one, and $CLIMG_DEVICE gives way to the application's. Posts an error and is NULL on failure. Call it
 * with no lock held. */
ClimgDevice *gst_climg_context_find_device(GstElement *element, const char *selector);

/* An element's change_state, which keeps `*device` open from READY up, by its `device` property. */
GstStateChangeReturn gst_climg_context_change_state(GstElement *element, ClimgDevice **device,
                                                    GstStateChange transition, GstElementClass *parent);

/* The device of the nearest element beyond `pad` that has one, or NULL. */
ClimgDevice *gst_climg_context_query_peer(GstPad *pad);

/* Answers a context query with `*device`, which the element's object lock guards. False for other queries. */
bool gst_climg_context_answer(GstElement *element, ClimgDevice **device, GstQuery *query);

/* Replaces `*device` under the element's object lock, and takes over `replacement`. */
void gst_climg_context_store(GstElement *element, ClimgDevice **device, ClimgDevice *replacement);

/* A new reference to `*device`, or NULL. */
ClimgDevice *gst_climg_context_load(GstElement *element, ClimgDevice **device);
