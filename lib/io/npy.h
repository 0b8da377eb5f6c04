/* NumPy's .npy: a version, a header that is a Python dict, then the values. */
#pragma once

#include "core/error.h"
#include "io/samples.h"

typedef struct {
    ClimgSampleType type; /* its kind may also be U or S for text, and O for pickled objects */
    bool by_column;
    int rank;
    guint64 shape[3]; /* 1 beyond the rank */
    const guint8 *data;
    gsize size;
} ClimgNpy;

/* Reads the header of an array of up to three dimensions. The result refers to `bytes`. */
bool climg_npy_parse(ClimgNpy *array, const guint8 *bytes, gsize size, GError **error);

/* Whether all of its values are there, as climg_npy_value() needs. */
bool climg_npy_is_whole(const ClimgNpy *array);

static inline double climg_npy_value(const ClimgNpy *array, gsize i, gsize j, gsize k)
{
    const guint64 *shape = array->shape;
    const gsize index =
        array->by_column ? (k * shape[1] + j) * shape[0] + i : (i * shape[1] + j) * shape[2] + k;
    return climg_sample_value(array->data + index * array->type.bytes, array->type);
}
