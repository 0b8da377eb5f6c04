#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* What a stream's frames so far have shown. One thread at a time may use it. */
typedef struct ClimgDenoiser ClimgDenoiser;

typedef struct {
    gsize size;
    double strength; /* the noise's deviation in 8-bit levels, up to 255; 0 measures it in each frame */
} ClimgDenoiseParams;

#define CLIMG_DENOISE_PARAMS_INIT     \
    {                                 \
        sizeof(ClimgDenoiseParams), 0 \
    }

CLIMG_API ClimgDenoiser *climg_denoiser_new(void);
CLIMG_API void climg_denoiser_free(ClimgDenoiser *denoiser);

/* Filters the stream's next frame into `dst`, which has its size and format: over time along the motion, and
 * over space where earlier frames do not match. Alpha is copied, and so is a frame with a side under 8. It
 * starts afresh at a cut, and when the size, the format or the device changes. */
CLIMG_API bool climg_denoise(const ClimgFrame *src, const ClimgFrame *dst, ClimgDenoiser *denoiser,
                             const ClimgDenoiseParams *params, GError **error);

/* The deviations that the last frame was filtered for, in 8-bit levels: of Y, U and V, or for RGB of its
 * brightness and two colour differences. They are 0 if it was not filtered. This waits for the device. */
CLIMG_API bool climg_denoiser_noise(const ClimgDenoiser *denoiser, double deviations[3], GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgDenoiser, climg_denoiser_free)

G_END_DECLS
