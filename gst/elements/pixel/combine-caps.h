/* The caps that clcombine takes and makes. All follow from those of sink_0, which is `first`. */
#pragma once

#include "elements/pixel/combine-pad.h"

/* The output's, for a pad that has caps. */
GstCaps *gst_climg_combine_output_caps(const GstClimgCombinePad *first, GstCaps *downstream);

/* The video that the sink pad `pad` takes, in answer to a caps query. */
GstCaps *gst_climg_combine_sink_caps(GstPad *pad, GstPad *first, GstPad *src, GstQuery *query);
