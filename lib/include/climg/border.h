#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

typedef struct {
    gsize size;
    ClimgBorder border;
    double border_value[4];
} ClimgBorderParams;

#define CLIMG_BORDER_PARAMS_INIT                          \
    {                                                     \
        sizeof(ClimgBorderParams), CLIMG_BORDER_CONSTANT, \
        {                                                 \
            0, 0, 0, 0                                    \
        }                                                 \
    }

/* Copies `src` to (`left`, `top`) in `dst`, where it must fit, and fills the rest of `dst` with the border.
 * The images have one type, 32S included. */
CLIMG_API bool climg_copy_with_border(const ClimgImage *src, const ClimgImage *dst, int left, int top,
                                      const ClimgBorderParams *params, GError **error);

/* Chroma that lands between its sites is interpolated, here and in a crop. */
CLIMG_API bool climg_border_frame(const ClimgFrame *src, const ClimgFrame *dst, int left, int top,
                                  guint32 border_color, const ClimgBorderParams *params, GError **error);

/* Copies the part of `src` that has the size of `dst` and starts at (`left`, `top`). */
CLIMG_API bool climg_crop_frame(const ClimgFrame *src, const ClimgFrame *dst, int left, int top,
                                GError **error);

G_END_DECLS
