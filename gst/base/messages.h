/* The log, and messages on the bus. */
#pragma once

#include "library/shared/errors.h"
#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN(gst_climg_debug);
#define GST_CAT_DEFAULT gst_climg_debug

#define GST_CLIMG_AUTHORS "The gst-climg developers"

/* Whether other values could do better, unlike after a failure of the device. */
bool gst_climg_is_bad_value(const GError *error);

/* Posts an ERROR, and is GST_FLOW_ERROR. Of the device's failures, only the first is posted. */
GstFlowReturn gst_climg_post_error(gpointer element, const GError *error);

/* Whether there has been such a failure. The element must make no more frames until it starts again. */
bool gst_climg_has_failed(gpointer element);
void gst_climg_forget_failure(gpointer element);

/* Posts a WARNING about values that are in use, but do not do what they seem meant to. */
void gst_climg_warn(gpointer element, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Posts a WARNING about new values that are not taken up. */
void gst_climg_post_refusal(gpointer element, const GError *error);

/* Adds a number to a GstValueArray, for an element's message. */
void gst_climg_append_double(GValue *array, double number);
