#pragma once

#include <climg/color.h>

G_BEGIN_DECLS

#define CLIMG_MAX_LAYERS 1024

/* What a layer does to the picture under it. */
typedef enum {
    CLIMG_BLEND_OVER,   /* lets it through where the layer is transparent */
    CLIMG_BLEND_SOURCE, /* replaces it, alpha included */
    CLIMG_BLEND_ADD,    /* gives the colours of OVER and the sum of the alphas, for cross-fades */
} ClimgBlend;

typedef struct {
    ClimgFrame frame; /* progressive, in any layout and colours */
    ClimgRegion box;  /* where it goes; it may leave the picture, or be empty */
    double alpha;     /* 0 to 1; multiplies the frame's own. At 0 the layer is left out */
    ClimgBlend blend;
    /* The part of the frame that fills the box, as in ClimgResizeParams. Zeros are the whole of it. */
    double source_x, source_y, source_width, source_height;
    ClimgToneMapping tone; /* for a frame whose transfer or primaries are not the picture's */
} ClimgLayer;

typedef enum {
    CLIMG_BACKGROUND_COLOR,
    CLIMG_BACKGROUND_CHECKER, /* gray squares of 8 pixels */
    CLIMG_BACKGROUND_KEPT,    /* what the destination holds */
} ClimgBackground;

typedef struct {
    gsize size;
    ClimgBackground background;
    guint32 color; /* 0xAARRGGBB, in SDR as all colours here are */
} ClimgComposeParams;

#define CLIMG_COMPOSE_PARAMS_INIT                                      \
    {                                                                  \
        sizeof(ClimgComposeParams), CLIMG_BACKGROUND_COLOR, 0xFF000000 \
    }

/* Draws up to CLIMG_MAX_LAYERS layers on a background, the first lowest. Each is scaled as by
 * CLIMG_INTERPOLATION_AUTO, converted to the colours of `dst` and blended there. A chroma sample takes a
 * layer in proportion to the pixels of it that the layer covers. Layers that do not show are not read, and
 * need no buffers. */
CLIMG_API bool climg_compose(const ClimgLayer *layers, int count, const ClimgFrame *dst,
                             const ClimgComposeParams *params, GError **error);

/* Says in `shows` which layers can be seen in a picture of `width` by `height`. They need no buffers. */
CLIMG_API bool climg_find_shown_layers(const ClimgLayer *layers, int count, int width, int height,
                                       bool *shows, GError **error);

/* Compiles all that climg_compose() needs to draw frames like `layer` on ones like `dst`, at any place and
 * size and on any background. Their buffers are not looked at, and `layer` may be NULL. */
CLIMG_API bool climg_compose_build(ClimgDevice *device, const ClimgFrame *layer, const ClimgFrame *dst,
                                   GError **error);

typedef struct {
    ClimgRegion box;   /* may leave the picture */
    guint32 color;     /* 0xAARRGGBB */
    ClimgRegion label; /* its text's place in the image of labels; empty for none */
} ClimgLabeledBox;

/* Draws, in order, a line of `line_width` pixels along the inside of each box. A label is a plate of the
 * box's colour on its top left corner, moved into the picture if need be, with black or white text. `labels`
 * is 8UC1, with 255 where there is ink, or NULL if no box has a label. */
CLIMG_API bool climg_draw_boxes(const ClimgFrame *dst, const ClimgLabeledBox *boxes, int count,
                                int line_width, const ClimgImage *labels, GError **error);

G_END_DECLS
