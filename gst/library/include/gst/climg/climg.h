/* gstreamer-climg: for applications that share devices and frames with the cl* elements. The rules of
 * <climg/climg.h> hold here too. */
#pragma once

#include <climg/climg.h>
#include <gst/climg/context.h>
#include <gst/climg/memory.h>
#include <gst/climg/remap.h>
#include <gst/climg/sample.h>
#include <gst/climg/tensor.h>
