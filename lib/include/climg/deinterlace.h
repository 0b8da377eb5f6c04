#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

typedef enum {
    CLIMG_DEINTERLACE_ADAPTIVE, /* from the fields around it where the picture is still, and its own elsewhere
                                 */
    CLIMG_DEINTERLACE_LINEAR,   /* the mean of the rows above and below */
} ClimgDeinterlaceMethod;

typedef struct {
    gsize size;
    ClimgDeinterlaceMethod method;
    bool top_field_first;
} ClimgDeinterlaceParams;

#define CLIMG_DEINTERLACE_PARAMS_INIT                                    \
    {                                                                    \
        sizeof(ClimgDeinterlaceParams), CLIMG_DEINTERLACE_ADAPTIVE, true \
    }

/* Makes a whole picture from one field of `current`: the even rows if `field` is 0, and the odd ones if it
 * is 1. Those rows are copied. All the frames have one size and format, which is not V210. `previous` and
 * `next` are the frames around it, or NULL where there is none; with neither, the method is linear. */
CLIMG_API bool climg_deinterlace(const ClimgFrame *previous, const ClimgFrame *current,
                                 const ClimgFrame *next, const ClimgFrame *dst, int field,
                                 const ClimgDeinterlaceParams *params, GError **error);

G_END_DECLS
