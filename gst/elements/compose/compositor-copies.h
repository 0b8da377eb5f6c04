/* Copies the inputs that are in ordinary memory on several threads, since one cannot fill a GPU's bus. */
#pragma once

#include "elements/compose/compositor-pad.h"

/* Stop its threads with gst_task_pool_cleanup(). */
GstTaskPool *gst_climg_copiers_new(void);

/* Of the pads that show. A frame that cannot be copied is left for gst_climg_compositor_pad_show() to report.
 */
void gst_climg_copy_inputs(GstTaskPool *copiers, const GPtrArray *pads, const bool *shows,
                           ClimgDevice *device);
