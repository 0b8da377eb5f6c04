#pragma once

#include <climg/buffer.h>

G_BEGIN_DECLS

#define CLIMG_MAX_SIDE 65535

typedef enum {
    CLIMG_DEPTH_8U,
    CLIMG_DEPTH_16U,
    CLIMG_DEPTH_16S,
    CLIMG_DEPTH_32F,
    CLIMG_DEPTH_10U,      /* 0 to 1023, in the low bits of 16 */
    CLIMG_DEPTH_10U_HIGH, /* 0 to 1023, in the high bits of 16, as in P010 */
    /* Only the operations that name these take them. */
    CLIMG_DEPTH_32S,
    CLIMG_DEPTH_64S,
    CLIMG_DEPTH_64F,
    CLIMG_DEPTH_12U_HIGH, /* 0 to 4095, in the high bits of 16, as in P012. Taken wherever 10U is */
} ClimgDepth;

/* What an operation reads beyond the edge of a row `abcd`. */
typedef enum {
    CLIMG_BORDER_CONSTANT,    /* a given value */
    CLIMG_BORDER_REPLICATE,   /* aaa|abcd|ddd */
    CLIMG_BORDER_REFLECT,     /* cba|abcd|dcb */
    CLIMG_BORDER_REFLECT_101, /* dcb|abcd|cba */
    CLIMG_BORDER_WRAP,        /* bcd|abcd|abc */
} ClimgBorder;

/* How an operation reads between pixels. */
typedef enum {
    CLIMG_INTERPOLATION_NEAREST, /* a tie goes up */
    CLIMG_INTERPOLATION_LINEAR,
    CLIMG_INTERPOLATION_CUBIC, /* a = -0.75 */
    /* Only resizing takes these two. */
    CLIMG_INTERPOLATION_AREA,    /* the mean of what an output pixel covers */
    CLIMG_INTERPOLATION_LANCZOS, /* four lobes */
    /* For resizing, matrix warps and lenses: LINEAR where the picture shrinks by less than 1.5, and from
     * there a filter as wide as an output pixel, so that nothing aliases. Frames weight straight alpha in
     * that filter. */
    CLIMG_INTERPOLATION_AUTO,
} ClimgInterpolation;

/* A view of interleaved pixels in a buffer. It is a plain value and owns nothing: any layout can be
 * described by filling one in. Operations write no byte outside their output view. */
typedef struct {
    ClimgBuffer *buffer;
    gsize offset;      /* bytes before the top left pixel; a multiple of the sample size */
    int stride;        /* bytes from a row to the next; a multiple of the sample size, and may be negative */
    int width, height; /* 1 to CLIMG_MAX_SIDE */
    ClimgDepth depth;
    int channels; /* 1 to 4 */
} ClimgImage;

/* Fills in `image` with a new buffer of its own, with rows padded as the device likes them. */
CLIMG_API bool climg_image_alloc(ClimgImage *image, ClimgDevice *device, int width, int height,
                                 ClimgDepth depth, int channels, GError **error);

/* Releases the buffer of an image from climg_image_alloc(), and zeroes the image. */
CLIMG_API void climg_image_clear(ClimgImage *image);

/* Makes `part` a view of a rectangle that lies inside `image`. */
CLIMG_API bool climg_image_crop(const ClimgImage *image, ClimgImage *part, int x, int y, int width,
                                int height, GError **error);

/* Copy the pixels from or to ordinary memory, whose rows are `stride` bytes apart. The stride may be
 * negative, but not shorter than a row. Threads may work on separate views of one buffer. */
CLIMG_API bool climg_image_write(const ClimgImage *image, const void *pixels, gssize stride, GError **error);
CLIMG_API bool climg_image_read(const ClimgImage *image, void *pixels, gssize stride, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgImage, climg_image_clear)

G_END_DECLS
