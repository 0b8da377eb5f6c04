/* NumPy's .npz, which is a zip of .npy files. */
#pragma once

#include "io/text.h"

static inline bool climg_is_zip(const void *bytes, gsize size)
{
    return climg_starts_with(bytes, size, "PK\3\4");
}

/* `name` is ASCII, with no extension. */
typedef bool (*ClimgArrayReader)(void *data, const char *name, const guint8 *bytes, gsize size,
                                 GError **error);

/* Calls `read` on each array that unpacks to at most `largest` bytes. Together, these may come to 2 GiB. */
bool climg_npz_for_each(const void *bytes, gsize size, guint64 largest, ClimgArrayReader read, void *data,
                        GError **error);
