/* Pictures as plain numbers, so that a test never deals with strides or bit positions. */
#pragma once

#include <gst/video/video.h>
#include <stdbool.h>

typedef struct {
    GstCaps *caps;
    GstVideoInfo info;
    int *samples[GST_VIDEO_MAX_COMPONENTS]; /* R, G, B, A or Y, U, V, by row, in the format's own units */
} Picture;

/* How a picture lies in a buffer, as its GstVideoMeta will say. Bytes that hold no sample are 0xAA. */
typedef struct {
    int row_padding; /* bytes after each row */
    int plane_gap;   /* bytes before each plane */
    bool memory_per_plane;
    bool bottom_up;
} Layout;

/* A literal list, followed by its length. */
#define VALUES(...) (const int[]){__VA_ARGS__}, (int)(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))

#define FOR_EACH_SAMPLE(picture, c, x, y)                    \
    for (int c = 0; c < picture_components(picture); c++)    \
        for (int y = 0; y < picture_height(picture, c); y++) \
            for (int x = 0; x < picture_width(picture, c); x++)

/* A `format` may go on with more fields, as in "NV12,colorimetry=bt709". A Bayer one, such as "rggb", makes
 * a gray picture with caps of video/x-bayer. */
const char *picture_media_type(const char *format);
GstCaps *picture_caps(const char *format, int width, int height);
GstVideoInfo picture_info(const GstCaps *caps);

Picture *picture_new(const char *format, int width, int height);
/* The same arguments give the same noise. */
Picture *picture_noise(const char *format, int width, int height);
/* One value for each component. */
Picture *picture_flat(const char *format, int width, int height, const int *values, int count);
/* Every row of the first component is `values`. */
Picture *picture_rows(const char *format, int height, const int *values, int width);
void picture_free(Picture *picture);

int picture_components(const Picture *picture);
int picture_width(const Picture *picture, int component);
int picture_height(const Picture *picture, int component);
int *picture_at(const Picture *picture, int component, int x, int y);

/* With a NULL layout the buffer has GStreamer's default one, and no meta. */
GstBuffer *picture_pack(const Picture *picture, const Layout *layout);
Picture *picture_unpack(GstBuffer *buffer, GstCaps *caps);

bool pictures_equal(const Picture *a, const Picture *b);
/* `what` names the case in the failure message. */
void assert_near(const Picture *got, const Picture *want, int tolerance, const char *what);
void assert_size(const Picture *got, int width, int height);
void assert_flat(const Picture *got, int tolerance, const int *values, int count);
void assert_rows(const Picture *got, int tolerance, const int *values, int width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)
