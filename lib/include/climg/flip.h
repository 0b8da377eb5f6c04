#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* Bits that combine. The transposition comes first. */
typedef enum {
    CLIMG_FLIP_NONE = 0,
    CLIMG_FLIP_HORIZONTAL = 1, /* left for right */
    CLIMG_FLIP_VERTICAL = 2,   /* top for bottom */
    CLIMG_FLIP_HALF_TURN = CLIMG_FLIP_HORIZONTAL | CLIMG_FLIP_VERTICAL,
    CLIMG_FLIP_TRANSPOSE = 4,
    CLIMG_FLIP_CLOCKWISE = CLIMG_FLIP_TRANSPOSE | CLIMG_FLIP_HORIZONTAL,
    CLIMG_FLIP_COUNTERCLOCKWISE = CLIMG_FLIP_TRANSPOSE | CLIMG_FLIP_VERTICAL,
    CLIMG_FLIP_TRANSVERSE = CLIMG_FLIP_TRANSPOSE | CLIMG_FLIP_HALF_TURN,
} ClimgFlip;

/* Moves pixels, bit for bit, between images of one type, 32S included. `dst` has the size of `src`, with the
 * sides swapped by a transposition. */
CLIMG_API bool climg_flip(const ClimgImage *src, const ClimgImage *dst, ClimgFlip flip, GError **error);

/* climg_flip() with CLIMG_FLIP_TRANSPOSE. */
CLIMG_API bool climg_transpose(const ClimgImage *src, const ClimgImage *dst, GError **error);

/* `chroma` is for samples that land between their sites. Nearest flips each plane as it is, where it can. */
CLIMG_API bool climg_flip_frame(const ClimgFrame *src, const ClimgFrame *dst, ClimgFlip flip,
                                ClimgInterpolation chroma, GError **error);

G_END_DECLS
