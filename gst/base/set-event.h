/* The climg-set event, which changes properties at an exact frame. */
#pragma once

#include <gst/gst.h>
#include <stdbool.h>

/* For every event that reaches a sink pad. If it is a climg-set for `element`, sets its properties and is
 * true. If any field is unusable, it sets none, and fails with an error. */
bool gst_climg_try_set_event(GstElement *element, GstEvent *event, GError **error);
