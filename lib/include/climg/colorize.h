#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

typedef enum {
    CLIMG_PALETTE_TURBO,
    CLIMG_PALETTE_INFERNO,
    CLIMG_PALETTE_VIRIDIS,
    CLIMG_PALETTE_JET,
    CLIMG_PALETTE_GRAY,
} ClimgPalette;

typedef struct {
    gsize size;
    ClimgPalette palette;
    /* The sample values that get the palette's first and last colours; `low` may be the greater. A negative
     * one follows the 1st or the 99th percentile, by an eighth of the way at each frame, and at once if the
     * two have moved clear of where they were. */
    double low, high;
} ClimgColorizeParams;

#define CLIMG_COLORIZE_PARAMS_INIT                               \
    {                                                            \
        sizeof(ClimgColorizeParams), CLIMG_PALETTE_TURBO, -1, -1 \
    }

/* What one stream keeps on the device: its palette, and the percentiles so far. One thread at a time may use
 * it. */
typedef struct ClimgColorizer ClimgColorizer;

CLIMG_API ClimgColorizer *climg_colorizer_new(ClimgDevice *device, GError **error);
CLIMG_API void climg_colorizer_free(ClimgColorizer *colorizer);

/* Draws a gray frame of unsigned integers in false colours, into a frame of its size with any layout and
 * depth. Nothing waits for the host. */
CLIMG_API bool climg_colorize(const ClimgFrame *src, const ClimgFrame *dst, ClimgColorizer *colorizer,
                              const ClimgColorizeParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgColorizer, climg_colorizer_free)

G_END_DECLS
