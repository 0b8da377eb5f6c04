/* Property changes that are tied to a frame. */
#pragma once

#include <gst/base/gstbasetransform.h>
#include <stdbool.h>

/* For every event that reaches a sink pad. If it is a climg-set for `element`, sets its properties and is
 * true. If any field is unusable, it sets none, and fails with an error. */
bool gst_climg_try_set_event(GstElement *element, GstEvent *event, GError **error);

/* The same, but it posts the error as a warning. */
bool gst_climg_apply_set_event(GstElement *element, GstEvent *event);

/* Sets the controlled properties for the buffer's stream time. False if there are none. */
bool gst_climg_sync_controls(GstElement *element, const GstSegment *segment, GstBuffer *buffer);
