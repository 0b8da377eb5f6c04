#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MIN_REDACT_STRENGTH 0.01

typedef enum {
    CLIMG_REDACT_BLUR,     /* the cells' mean colours, smoothly joined */
    CLIMG_REDACT_PIXELATE, /* each cell in its mean colour */
    CLIMG_REDACT_FILL,
} ClimgRedactMethod;

typedef struct {
    gsize size;
    ClimgRedactMethod method;
    /* The side of a cell, as a part of the region's longer side: up to 1, which leaves one colour. A cell is
     * at least 2 pixels wide, and a side has at most 32 cells. */
    double strength;
    guint32 fill_color; /* 0xAARRGGBB */
} ClimgRedactParams;

#define CLIMG_REDACT_PARAMS_INIT                                      \
    {                                                                 \
        sizeof(ClimgRedactParams), CLIMG_REDACT_BLUR, 0.3, 0xFF000000 \
    }

/* Copies a frame to one of its size and layout, with the regions hidden. That includes
 * every chroma sample that they touch. Where regions overlap, the one with the longest side is on top. The
 * frames may be fields, whose 4:2:0 chroma can be a row short. */
CLIMG_API bool climg_redact(const ClimgFrame *src, const ClimgFrame *dst, const ClimgRegion *regions,
                            int count, const ClimgRedactParams *params, GError **error);

/* The same, but the first `masked_count` regions are hidden only where `mask` is not 0, which gives them any
 * shape. Their cells are still those of the whole region. The mask is 8U, with one channel and the frame's
 * size, and may be NULL if no region is masked. */
CLIMG_API bool climg_redact_masked(const ClimgFrame *src, const ClimgImage *mask, const ClimgFrame *dst,
                                   const ClimgRegion *regions, int count, int masked_count,
                                   const ClimgRedactParams *params, GError **error);

G_END_DECLS
