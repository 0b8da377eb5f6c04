/* CUDA memory in caps. An element works out plain caps, and these add or take away the feature at its pads.
 * Each returns new caps. */
#pragma once

#include <climg/climg.h>
#include <gst/gst.h>

/* Whether any structure names CUDA memory. One that takes any memory does not. */
bool gst_climg_caps_have_cuda(const GstCaps *caps);

/* The same video in ordinary memory. NULL gives NULL. */
GstCaps *gst_climg_plain_caps(const GstCaps *caps);

/* A template for plain caps, and then for the same in CUDA memory. Takes over `plain`. */
GstPadTemplate *gst_climg_template_new(const char *name, GstPadDirection direction, GstPadPresence presence,
                                       GstCaps *plain, GType pad_type);

/* The video of `caps` in each memory that the pad can use, within `filter`, which may be NULL. `device` is
 * NULL while the element has none, and any memory is then offered. */
GstCaps *gst_climg_caps_in_each_memory(GstPad *pad, ClimgDevice *device, const GstCaps *caps,
                                       GstCaps *filter);

/* Fixed plain caps for a source pad, in the memory that suits its peer among the `allowed` caps. Takes over
 * `plain`. */
GstCaps *gst_climg_choose_memory(GstPad *pad, ClimgDevice *device, GstCaps *plain, const GstCaps *allowed);
