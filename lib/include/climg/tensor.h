#pragma once

#include <climg/color.h>

G_BEGIN_DECLS

typedef enum {
    CLIMG_TENSOR_FLOAT32,
    CLIMG_TENSOR_FLOAT16,
    CLIMG_TENSOR_UINT8, /* the value times 255, rounded and saturated */
} ClimgTensorType;

typedef enum {
    CLIMG_TENSOR_NCHW, /* a plane for each channel */
    CLIMG_TENSOR_NHWC, /* interleaved */
} ClimgTensorLayout;

typedef enum {
    CLIMG_ORDER_RGB,
    CLIMG_ORDER_BGR,
    CLIMG_ORDER_GRAY, /* one channel: 0.299 R + 0.587 G + 0.114 B, as in Pillow and OpenCV */
} ClimgChannelOrder;

/* A view of width * height pixels with no padding. Each has three values, or one for CLIMG_ORDER_GRAY. */
typedef struct {
    ClimgBuffer *buffer;
    gsize offset; /* bytes before the first value; a multiple of its size */
    int width, height;
    ClimgTensorType type;
    ClimgTensorLayout layout;
} ClimgTensor;

/* From a position in the tensor to one in the frame: frame = tensor * scale + offset, across and then down.
 * As is usual for boxes, both count from the top left corner of the first pixel. */
typedef struct {
    double scale[2], offset[2];
} ClimgTensorMapping;

typedef struct {
    gsize size;
    ClimgInterpolation interpolation;
    ClimgChannelOrder channel_order;
    /* Keeps the picture's shape, between centred bars of the colour 0xAARRGGBB. Otherwise it is stretched. */
    bool add_borders;
    guint32 border_color;
    double pixel_aspect_ratio; /* of the frame: a pixel's width over its height */
    /* A value v in 0..1 becomes (v - mean) / std, in the bars too. Both are in the tensor's channel order. */
    double mean[3], std[3];
    /* Filters as Pillow does: linear and cubic widen when they shrink, cubic has a = -0.5, and Lanczos has
     * three lobes. */
    bool antialias;
    /* Unless it is 0, only the centred box of the tensor's shape is shown. Its side is this share of the
     * largest that fits, so 0.875 is "resize to 256, crop 224". */
    double center_crop;
    /* A frame that is not SDR in BT.709 is converted to that after resampling, as by climg_convert_color().
     */
    ClimgToneMapping tone;
} ClimgTensorParams;

/* clang-format off */
#define CLIMG_TENSOR_PARAMS_INIT \
    {sizeof(ClimgTensorParams), CLIMG_INTERPOLATION_LINEAR, CLIMG_ORDER_RGB, true, 0xFF000000, 1, {0, 0, 0}, {1, 1, 1}, false, 0, \
     {CLIMG_TONE_BT2390, 0, 0, false}}
/* clang-format on */

/* Converts a frame of any layout and integer depth to RGB, resizes it as climg_resize() does and normalises
 * it, in one kernel. Alpha is ignored. `mapping` may be NULL. */
CLIMG_API bool climg_make_tensor(const ClimgFrame *src, const ClimgTensor *dst, ClimgTensorMapping *mapping,
                                 const ClimgTensorParams *params, GError **error);

#define CLIMG_MAX_BATCH 65535

/* The same for `count` regions, each taken as a picture of its own, in one launch for every 256 slots. `dst`
 * is the first of `batch_size` slots that lie end to end, and those after the first `count` become zeros.
 * Where a region leaves the frame it shows the border colour. `mappings` is NULL, or has room for `count`. */
CLIMG_API bool climg_make_tensor_batch(const ClimgFrame *src, const ClimgRegion *regions, int count,
                                       const ClimgTensor *dst, int batch_size, ClimgTensorMapping *mappings,
                                       const ClimgTensorParams *params, GError **error);

#define CLIMG_MAX_TILES 1048576
#define CLIMG_MAX_TILE_OVERLAP 0.95

/* Covers a picture with tiles, by rows. Neighbours share at least `overlap` of a side, since the
 * last of a row or column moves back to end at the edge. Gives how many there are in `count`, and as many of
 * them as `capacity` allows in `tiles`, which may be NULL if that is 0. */
CLIMG_API bool climg_list_tiles(int width, int height, int tile_width, int tile_height, double overlap,
                                ClimgRegion *tiles, int capacity, int *count, GError **error);

G_END_DECLS
