#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* Copies between images of one size and type, 32S, 64S and 64F included. */
CLIMG_API bool climg_copy(const ClimgImage *src, const ClimgImage *dst, GError **error);

/* Gives every pixel the value for each channel, in the same depths. */
CLIMG_API bool climg_set(const ClimgImage *dst, const double value[4], GError **error);

/* As the two above, but the pixels where `mask` (8UC1, of the same size) is 0 keep their values. Any depth,
 * and 32S. */
CLIMG_API bool climg_copy_masked(const ClimgImage *src, const ClimgImage *mask, const ClimgImage *dst,
                                 GError **error);
CLIMG_API bool climg_set_masked(const ClimgImage *mask, const ClimgImage *dst, const double value[4],
                                GError **error);

/* Channel c of `dst` becomes channel order[c] of `src`. The two have one size and depth, 32S included,
 * but any channel counts, so this also drops and repeats channels. */
CLIMG_API bool climg_swap_channels(const ClimgImage *src, const ClimgImage *dst, const int order[4],
                                   GError **error);

CLIMG_API bool climg_copy_frame(const ClimgFrame *src, const ClimgFrame *dst, GError **error);

G_END_DECLS
