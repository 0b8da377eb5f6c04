#pragma once

#include "elements/compose/compositor-pad.h"

/* What clcompositor's pads take and give. */
GstCaps *gst_climg_compositor_template_caps(GstPadDirection direction);

/* The fixed caps among `choices` that suit pads that have been refreshed, or NULL while there is too little
 * to go by, unless it `must_choose`. `present` is the output so far, or NULL. */
GstCaps *gst_climg_compositor_choose_caps(const GstCaps *choices, const GPtrArray *pads,
                                          const GstClimgSceneSettings *settings, const GstClimgVideo *present,
                                          bool must_choose);
