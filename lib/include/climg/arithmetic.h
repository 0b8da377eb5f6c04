#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* What becomes of a sample `a` and a second sample or value `b`. Integer results are rounded with ties to
 * even, and saturated. */
typedef enum {
    CLIMG_ARITHMETIC_ADD,
    CLIMG_ARITHMETIC_SUBTRACT, /* a - b */
    CLIMG_ARITHMETIC_MULTIPLY,
    CLIMG_ARITHMETIC_DIVIDE,  /* a / b; in integer depths, 0 where b is 0 */
    CLIMG_ARITHMETIC_ABSDIFF, /* |a - b| */
    CLIMG_ARITHMETIC_BLEND,   /* a (1 - weight) + b weight */
    CLIMG_ARITHMETIC_SET,     /* b */
    CLIMG_ARITHMETIC_AND,     /* these three work on a float's own bits */
    CLIMG_ARITHMETIC_OR,
    CLIMG_ARITHMETIC_XOR,
    /* For integer depths, by a whole value that is not negative. */
    CLIMG_ARITHMETIC_SHIFT_LEFT,  /* a 2^b, saturated */
    CLIMG_ARITHMETIC_SHIFT_RIGHT, /* a / 2^b, rounded down */
    /* These have no `b`. In 16S, the root and the logarithm of a negative number are those of 0. */
    CLIMG_ARITHMETIC_ABS,
    CLIMG_ARITHMETIC_SQUARE,
    CLIMG_ARITHMETIC_SQRT,
    CLIMG_ARITHMETIC_LOG, /* natural */
    CLIMG_ARITHMETIC_EXP,
} ClimgArithmeticOperation;

typedef struct {
    gsize size;
    double scale;          /* multiplies the result before it is rounded; not for SET to SHIFT_RIGHT */
    double weight;         /* for BLEND */
    guint32 kept_channels; /* bit c copies channel c from the first source, as for alpha */
    /* For planes that are subsampled along an axis. The mask is still the whole picture's, and every other
     * pixel of it is used. */
    bool subsampled_x, subsampled_y;
} ClimgArithmeticParams;

#define CLIMG_ARITHMETIC_PARAMS_INIT                           \
    {                                                          \
        sizeof(ClimgArithmeticParams), 1, 0.5, 0, false, false \
    }

/* Operates on an image and a value for each channel, which may be NULL where there is no `b`. `dst` has the
 * size and type of `src`. */
CLIMG_API bool climg_arithmetic(const ClimgImage *src, const ClimgImage *dst,
                                ClimgArithmeticOperation operation, const double value[4],
                                const ClimgArithmeticParams *params, GError **error);

/* Operates, from ADD to XOR, on images of one size and type. `mask` is 8UC1 or NULL. Where it is 0 the result
 * is `first`, and it multiplies the weight of a BLEND by mask / 255. */
CLIMG_API bool climg_combine(const ClimgImage *first, const ClimgImage *second, const ClimgImage *mask,
                             const ClimgImage *dst, ClimgArithmeticOperation operation,
                             const ClimgArithmeticParams *params, GError **error);

/* src * scale + offset, between images of one size and channel count and any two depths. */
CLIMG_API bool climg_convert_depth(const ClimgImage *src, const ClimgImage *dst, double scale, double offset,
                                   GError **error);

/* From the real and imaginary parts in the two channels of `src`, to the one channel of `dst`. They have one
 * size, and any two depths. */
CLIMG_API bool climg_magnitude(const ClimgImage *src, const ClimgImage *dst, GError **error);
CLIMG_API bool climg_squared_magnitude(const ClimgImage *src, const ClimgImage *dst, GError **error);

/* On R, G and B with a value each, or on luma with the first. Chroma is kept. */
CLIMG_API bool climg_arithmetic_frame(const ClimgFrame *src, const ClimgFrame *dst,
                                      ClimgArithmeticOperation operation, const double value[3],
                                      const ClimgArithmeticParams *params, GError **error);

/* climg_combine() on frames. `second` and `mask`, which may be NULL, are converted and stretched to suit
 * `first`. Only BLEND and SET treat chroma, and only SET alpha. */
CLIMG_API bool climg_combine_frames(const ClimgFrame *first, const ClimgFrame *second, const ClimgFrame *mask,
                                    const ClimgFrame *dst, ClimgArithmeticOperation operation,
                                    const ClimgArithmeticParams *params, GError **error);

G_END_DECLS
