/* The shape of cltensor's output, which its properties and downstream's caps settle between them. */
#pragma once

#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgTensorParams call;
    int width, height, layout, type, batch_size, source;
    double margin, tile_overlap;
    char *mean, *std, *roi_type;
    char *type_words; /* roi_type, loaded */
} GstClimgTensorSettings;

int gst_climg_tensor_channels(const GstClimgTensorSettings *settings);

/* One slot of a batch in that format, with no buffer. False if the settings rule the format out. */
bool gst_climg_tensor_in_format(const GstClimgTensorSettings *settings, const GstClimgTensorFormat *format,
                                ClimgTensor *tensor);

/* Gives the class its source pad, and that pad's negotiation. */
void gst_climg_tensor_install_caps(GstBaseTransformClass *klass);
