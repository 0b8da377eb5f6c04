/* Finds the climg-set events that no element takes, and warns once for each target in a pipeline. */
#pragma once

#include <gst/gst.h>

/* For each event that reaches a sink pad of `element`. */
void gst_climg_follow_set_targets(GstElement *element, GstEvent *event);
