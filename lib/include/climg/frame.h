#pragma once

#include <climg/image.h>

G_BEGIN_DECLS

/* Which plane and channel holds which component. The sample depth is that of the planes. */
typedef enum {
    CLIMG_LAYOUT_GRAY,
    CLIMG_LAYOUT_RGB,
    CLIMG_LAYOUT_BGR,
    CLIMG_LAYOUT_RGBA,
    CLIMG_LAYOUT_BGRA,
    CLIMG_LAYOUT_ARGB,
    CLIMG_LAYOUT_ABGR,
    CLIMG_LAYOUT_RGBX, /* X is ignored when read, and written as opaque */
    CLIMG_LAYOUT_BGRX,
    CLIMG_LAYOUT_XRGB,
    CLIMG_LAYOUT_XBGR,
    CLIMG_LAYOUT_NV12, /* Y, then UV at half the width and height, rounded up */
    CLIMG_LAYOUT_NV21, /* Y, then VU */
    CLIMG_LAYOUT_I420, /* Y, then U and V at half the width and height */
    CLIMG_LAYOUT_YV12, /* Y, then V and U */
    CLIMG_LAYOUT_Y42B, /* Y, then U and V at half the width */
    CLIMG_LAYOUT_Y444,
    CLIMG_LAYOUT_YUY2, /* one plane of 2 channels, whose rows have room for a whole number of pixel pairs */
    CLIMG_LAYOUT_UYVY,
    CLIMG_LAYOUT_NV16, /* Y, then UV at half the width */
    CLIMG_LAYOUT_A420, /* I420, then alpha */
    CLIMG_LAYOUT_A444, /* Y444, then alpha */
    CLIMG_LAYOUT_AYUV, /* one plane of 4 channels */
    CLIMG_LAYOUT_GBR,  /* a plane each */
    CLIMG_LAYOUT_V210, /* one 10U plane of 1 channel, whose rows hold 16 bytes for every 6 pixels */
} ClimgLayout;

typedef enum {
    CLIMG_YUV_BT601,
    CLIMG_YUV_BT709,
    CLIMG_YUV_BT2020,
    CLIMG_YUV_SMPTE240M,
    CLIMG_YUV_FCC,
} ClimgYuvMatrix;

/* Full scale is the largest value of an integer depth, and 1 for 32F. */
typedef enum {
    CLIMG_RANGE_USUAL, /* limited for YUV, full for RGB and gray */
    CLIMG_RANGE_FULL,
    CLIMG_RANGE_LIMITED,
} ClimgRange;

/* Where a subsampled chroma sample lies among its luma samples. */
typedef enum {
    CLIMG_SITE_CENTER = 0, /* JPEG */
    CLIMG_SITE_LEFT = 1,   /* MPEG-2, H.264 */
    CLIMG_SITE_TOP = 2,
    CLIMG_SITE_TOP_LEFT = CLIMG_SITE_TOP | CLIMG_SITE_LEFT,
} ClimgChromaSite;

/* From samples to light. The SDR curves count as one. */
typedef enum {
    CLIMG_TRANSFER_SDR,
    CLIMG_TRANSFER_PQ,
    CLIMG_TRANSFER_HLG,
    CLIMG_TRANSFER_LINEAR,
} ClimgTransfer;

/* The SD primaries count as BT.709's. */
typedef enum {
    CLIMG_PRIMARIES_BT709,
    CLIMG_PRIMARIES_BT2020,
    CLIMG_PRIMARIES_DISPLAY_P3,
    CLIMG_PRIMARIES_DCI_P3,
    CLIMG_PRIMARIES_ADOBE_RGB,
} ClimgPrimaries;

typedef enum {
    CLIMG_ALPHA_STRAIGHT,
    CLIMG_ALPHA_PREMULTIPLIED,
} ClimgAlphaMode;

/* Planes, with the meaning of their samples. A plain value that owns nothing; zero what does not apply. */
typedef struct {
    ClimgLayout layout;
    ClimgYuvMatrix matrix;
    ClimgRange range;
    ClimgChromaSite site;
    ClimgImage planes[4];
    ClimgTransfer transfer;
    ClimgPrimaries primaries;
    ClimgAlphaMode alpha;
    bool interlaced; /* filters then treat each field on its own, and what moves pixels refuses the frame */
} ClimgFrame;

/* In pixels of a picture, which it may leave. */
typedef struct {
    int x, y, width, height;
} ClimgRegion;

/* Queues the work that makes `dst` from `src`. */
typedef bool (*ClimgFrameWork)(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error);

/* Where a plane's samples lie in the picture: sample (i, j) is at origin + step * (i, j). */
typedef struct {
    int step[2];      /* across and down: 1 or 2 */
    double origin[2]; /* 0 to 0.5 */
} ClimgGrid;

/* Fills in `frame` with planes in one new buffer of its own, and zeros for the rest. */
CLIMG_API bool climg_frame_alloc(ClimgFrame *frame, ClimgDevice *device, ClimgLayout layout, int width,
                                 int height, ClimgDepth depth, GError **error);

/* Releases the buffer of a frame from climg_frame_alloc(), and zeroes the frame. */
CLIMG_API void climg_frame_clear(ClimgFrame *frame);

/* Copy each plane from or to ordinary memory, as climg_image_write() and climg_image_read() do. */
CLIMG_API bool climg_frame_write(const ClimgFrame *frame, const void *const pixels[4],
                                 const gssize strides[4], GError **error);
CLIMG_API bool climg_frame_read(const ClimgFrame *frame, void *const pixels[4], const gssize strides[4],
                                GError **error);

/* Makes `part` a view of a rectangle inside `frame`. It must start on a chroma sample, and in an interlaced
 * frame on the top field's; climg_crop_frame() copies from anywhere. */
CLIMG_API bool climg_frame_crop(const ClimgFrame *frame, ClimgFrame *part, int x, int y, int width,
                                int height, GError **error);

/* Makes `field` a view of the even (0) or odd (1) rows. A plane of one row serves both fields, and a field's
 * 4:2:0 chroma may be a row short. */
CLIMG_API bool climg_frame_field(const ClimgFrame *frame, ClimgFrame *field, int parity, GError **error);

/* Finds R, G, B or Y, U, V (0 to 2) or alpha (3): a view with one pixel for each of its samples, and its
 * channel there. Not for V210. */
CLIMG_API bool climg_frame_component(const ClimgFrame *frame, int component, ClimgImage *plane, int *channel,
                                     GError **error);

/* The value in each channel of a plane that shows the colour 0xAARRGGBB. */
CLIMG_API bool climg_frame_color(const ClimgFrame *frame, int plane, guint32 argb, double values[4],
                                 GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgFrame, climg_frame_clear)

G_END_DECLS
