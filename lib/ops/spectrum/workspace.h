/* A transform works in place, in a buffer whose rows follow one another without gaps. */
#pragma once

#include "core/image.h"
#include "spectrum/transfer-args.h"

typedef struct {
    int width, height; /* of the signal */
    bool real;         /* the signal is real, and the spectrum has width / 2 + 1 columns */
    bool rows;         /* each row is transformed by itself */
} ClimgTransform;

/* Two views of one buffer, whose sides may pass CLIMG_MAX_SIDE. */
typedef struct {
    ClimgTransform transform;
    ClimgImage signal, spectrum;
} ClimgWorkspace;

/* Uses the buffer of `output` if that has the layout of a complex workspace. Otherwise makes one beside it.
 */
bool climg_workspace_init(ClimgWorkspace *workspace, ClimgTransform transform, const ClimgImage *output,
                          GError **error);
void climg_workspace_clear(ClimgWorkspace *workspace);

/* Whether a length has no prime factor above 7. */
bool climg_is_smooth(int length);

/* Fills `dst` from the top left of `src`, scaled. Either may be real or complex. */
bool climg_transfer(const ClimgImage *src, const ClimgImage *dst, float scale, ClimgBeyond beyond,
                    GError **error);

/* vkfft.c or no-vkfft.c. Neither direction scales. */
bool climg_fft(const ClimgWorkspace *workspace, bool inverse, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgWorkspace, climg_workspace_clear)
