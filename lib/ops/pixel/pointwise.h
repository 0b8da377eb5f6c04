/* Runs the operations that are written on kernels/pixel/pointwise.h. */
#pragma once

#include "core/launch.h"
#include "core/params.h"

typedef struct {
    const ClimgSource *source;
    int operation;      /* OPERATION, for the source's own use */
    ClimgArg arguments; /* its `parameters`, if it has any */

    /* All of one size. */
    const ClimgImage *dst, *inputs[4];
    const ClimgImage *mask;
    bool by_sample; /* a sample of the output depends only on the same channel of the inputs */
    guint32 kept_channels;

    /* The second operand, where there is one input: four values, or a 32F pixel on the device. */
    const ClimgSample *values;
    const ClimgImage *device_values;
} ClimgPointwise;

bool climg_pointwise(const ClimgPointwise *job, GError **error);

/* `mask` is 8UC1, of the size of `dst`. */
bool climg_check_mask(const ClimgImage *mask, const ClimgImage *dst, GError **error);

/* The same bytes, with each sample as a pixel. It may be wider than an image can be. */
ClimgImage climg_as_samples(const ClimgImage *image);

/* A shape for kernels that load `rows` rows at once, in runs that suit pixels of `bytes` bytes. */
ClimgShape climg_pointwise_shape(const ClimgImage *dst, int bytes, int *rows);
