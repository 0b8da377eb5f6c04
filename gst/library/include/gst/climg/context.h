#pragma once

#include <climg/device.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* For context queries, need-context and have-context messages, and gst_element_get_context(). */
#define GST_CLIMG_CONTEXT_TYPE "gst.climg.device"

/* A context that keeps `device` alive. Set on a pipeline before it starts, it serves every element whose
 * `device` property has not been set. Applications make persistent ones, which also override $CLIMG_DEVICE.
 */
CLIMG_API GstContext *gst_climg_context_new(ClimgDevice *device, bool persistent);

/* A new reference to the device. NULL if `context` is NULL or of another type. */
CLIMG_API ClimgDevice *gst_climg_context_device(const GstContext *context);

G_END_DECLS
