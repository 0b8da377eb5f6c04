#include "library/shared/buffer.h"
#include "library/shared/errors.h"
#include "library/shared/memory.h"

/* Where a plane is among all the bytes of a buffer. */
typedef struct {
    gint64 top, stride, row_bytes;
    gint64 first, end;
} Extent;

static int sample_bytes(const ClimgImage *plane)
{
    return plane->depth == CLIMG_DEPTH_8U ? 1 : 2;
}

/* Of `pixels` pixels of a plane's row, in whole groups where they are packed. */
static gint64 bytes_across(const GstClimgVideo *video, guint index, gint64 pixels)
{
    const ClimgImage *plane = &video->frame.planes[index];
    if (video->frame.layout == CLIMG_LAYOUT_V210)
        return (pixels + 5) / 6 * 16;
    const bool in_pairs =
        video->frame.layout == CLIMG_LAYOUT_YUY2 || video->frame.layout == CLIMG_LAYOUT_UYVY;
    return (in_pairs ? GST_ROUND_UP_2(pixels) : pixels) * plane->channels * sample_bytes(plane);
}

const GstVideoCropMeta *gst_climg_buffer_window(GstBuffer *buffer, const GstClimgVideo *video)
{
    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
    return crop && gst_buffer_get_video_meta(buffer) && crop->width == (guint)video->info.width &&
                   crop->height == (guint)video->info.height
               ? crop
               : NULL;
}

/* From a plane's first byte to the window's. Like videocrop, it starts chroma at the sample before an odd
 * corner. */
static gint64 window_offset(GstBuffer *buffer, const GstClimgVideo *video, guint index, gint64 stride)
{
    const GstVideoCropMeta *window = gst_climg_buffer_window(buffer, video);
    if (!window)
        return 0;
    const GstVideoFormatInfo *format = video->info.finfo;
    const int group = video->frame.layout == CLIMG_LAYOUT_V210 ? 6
                      : format->n_planes == 1                  ? 1 << format->w_sub[1]
                                                               : 1;
    return (window->y >> format->h_sub[index]) * stride +
           bytes_across(video, index, (window->x >> format->w_sub[index]) / group * group);
}

/* Cameras and files often leave out the padding of a mosaic's rows, and have no meta to say so. */
static gint64 stride_without_meta(GstBuffer *buffer, const GstClimgVideo *video, guint index)
{
    const ClimgImage *plane = &video->frame.planes[index];
    const gint64 size = (gint64)gst_buffer_get_size(buffer), shorter = size / plane->height;
    const bool is_unpadded = video->bayer.bits && size % plane->height == 0 && shorter < plane->stride &&
                             shorter >= bytes_across(video, index, plane->width);
    return is_unpadded ? shorter : plane->stride;
}

static Extent extent_of(GstBuffer *buffer, const GstClimgVideo *video, guint index)
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    const ClimgImage *plane = &video->frame.planes[index];
    Extent extent = {.stride = meta ? meta->stride[index] : stride_without_meta(buffer, video, index),
                     .row_bytes = bytes_across(video, index, plane->width)};
    extent.top = (gint64)MIN(meta ? meta->offset[index] : plane->offset, G_MAXINT64 / 4) +
                 window_offset(buffer, video, index, extent.stride);
    const gint64 bottom = extent.top + extent.stride * (plane->height - 1);
    extent.first = MIN(extent.top, bottom);
    extent.end = MAX(extent.top, bottom) + extent.row_bytes;
    return extent;
}

/* The memories that hold an extent, and where its top row starts in the first of them. */
typedef struct {
    guint index, count;
    gsize top;
} Span;

static Span span_of(GstBuffer *buffer, Extent extent)
{
    Span span = {0};
    gst_buffer_find_memory(buffer, extent.first, extent.end - extent.first, &span.index, &span.count,
                           &span.top);
    span.top += extent.top - extent.first;
    return span;
}

/* GStreamer has no video format for a mosaic, so its sources give it none, or that of gray. */
static bool has_format_of(const GstVideoMeta *meta, const GstClimgVideo *video)
{
    return meta->format == GST_VIDEO_INFO_FORMAT(&video->info) ||
           (video->bayer.bits &&
            (meta->format == GST_VIDEO_FORMAT_UNKNOWN || meta->format == GST_VIDEO_FORMAT_ENCODED ||
             meta->format == (video->bayer.bits > 8 ? GST_VIDEO_FORMAT_GRAY16_BE : GST_VIDEO_FORMAT_GRAY8)));
}

bool gst_climg_buffer_check(GstBuffer *buffer, const GstClimgVideo *video, GError **error)
{
    const GstVideoInfo *info = &video->info;
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    if (meta && (!has_format_of(meta, video) || meta->n_planes < GST_VIDEO_INFO_N_PLANES(info) ||
                 meta->width < (guint)info->width || meta->height < (guint)info->height))
        return gst_climg_invalid(error, "A buffer's video meta does not hold the %s %dx%d frame of the caps",
                                 GST_VIDEO_INFO_NAME(info), info->width, info->height);

    const GstVideoCropMeta *window = gst_climg_buffer_window(buffer, video);
    if (meta && window &&
        (window->x > MIN(meta->width - window->width, CLIMG_MAX_SIDE) ||
         window->y > MIN(meta->height - window->height, CLIMG_MAX_SIDE)))
        return gst_climg_invalid(error, "A buffer's crop meta reaches outside its frame of %ux%u",
                                 meta->width, meta->height);

    const gsize size = gst_buffer_get_size(buffer);
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES(info); i++) {
        const Extent extent = extent_of(buffer, video, i);
        if (extent.first < 0 || extent.end > (gint64)size)
            return gst_climg_invalid(error,
                                     "A buffer of %zu bytes is too short for plane %u of its %s %dx%d frame",
                                     size, i, GST_VIDEO_INFO_NAME(info), info->width, info->height);
        if (video->frame.planes[i].height > 1 && ABS(extent.stride) < extent.row_bytes)
            return gst_climg_invalid(error, "A buffer's stride (%d) is less than a row of plane %u",
                                     (int)extent.stride, i);
    }
    return true;
}

bool gst_climg_buffer_is_interlaced(GstBuffer *buffer, const GstClimgVideo *video)
{
    return GST_VIDEO_INFO_INTERLACE_MODE(&video->info) == GST_VIDEO_INTERLACE_MODE_MIXED
               ? GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED)
               : video->frame.interlaced;
}

bool gst_climg_buffer_view(GstBuffer *buffer, const GstClimgVideo *video, const ClimgDevice *device,
                           ClimgFrame *frame)
{
    *frame = video->frame;
    frame->interlaced = gst_climg_buffer_is_interlaced(buffer, video);
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES(&video->info); i++) {
        const Extent extent = extent_of(buffer, video, i);
        const Span span = span_of(buffer, extent);
        GstMemory *memory = gst_buffer_peek_memory(buffer, span.index);
        ClimgImage *plane = &frame->planes[i];
        plane->buffer = gst_climg_memory_buffer(memory);
        plane->offset = memory->offset + span.top;
        plane->stride = (int)extent.stride;
        if (span.count != 1 || !gst_climg_memory_is_usable_on(memory, device) ||
            (plane->offset | (gsize)plane->stride) %
                (frame->layout == CLIMG_LAYOUT_V210 ? 4 : sample_bytes(plane)))
            return false;
    }
    return true;
}

gsize gst_climg_buffer_find_plane(GstBuffer *buffer, const GstClimgVideo *video, guint index, gssize *stride)
{
    const Extent extent = extent_of(buffer, video, index);
    *stride = extent.stride;
    return extent.top;
}

bool gst_climg_buffer_has_default_layout(GstBuffer *buffer, const GstClimgVideo *video)
{
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES(&video->info); i++) {
        const Extent extent = extent_of(buffer, video, i);
        if (extent.top != (gint64)video->info.offset[i] || extent.stride != video->info.stride[i])
            return false;
    }
    return true;
}

typedef struct {
    GstVideoMeta *meta; /* if the plane was mapped through it */
    GstMapInfo map;
} MappedPlane;

static bool map_plane(MappedPlane *plane, GstBuffer *buffer, const GstClimgVideo *video, guint index,
                      const void **top, gssize *stride)
{
    const Extent extent = extent_of(buffer, video, index);
    const Span span = span_of(buffer, extent);
    /* A meta may have its own way to map a plane, but reaches into one memory only. */
    plane->meta = span.count == 1 ? gst_buffer_get_video_meta(buffer) : NULL;
    guint8 *first = NULL;
    int meta_stride = (int)extent.stride;
    if (plane->meta ? !gst_video_meta_map(plane->meta, index, &plane->map, (gpointer *)&first, &meta_stride,
                                          GST_MAP_READ)
                    : !gst_buffer_map_range(buffer, span.index, (int)span.count, &plane->map, GST_MAP_READ))
        return false;
    *stride = meta_stride;
    *top =
        plane->meta ? first + window_offset(buffer, video, index, meta_stride) : plane->map.data + span.top;
    return true;
}

bool gst_climg_buffer_import(GstBuffer *buffer, const GstClimgVideo *video, GstBuffer *ours, GError **error)
{
    ClimgFrame copy = video->frame;
    MappedPlane planes[GST_VIDEO_MAX_PLANES];
    const void *tops[GST_VIDEO_MAX_PLANES] = {0};
    gssize strides[GST_VIDEO_MAX_PLANES] = {0};
    guint mapped = 0;
    for (; mapped < GST_VIDEO_INFO_N_PLANES(&video->info) &&
           map_plane(&planes[mapped], buffer, video, mapped, &tops[mapped], &strides[mapped]);
         mapped++)
        copy.planes[mapped].buffer = gst_climg_memory_buffer(gst_buffer_peek_memory(ours, 0));
    const bool copied =
        mapped == GST_VIDEO_INFO_N_PLANES(&video->info)
            ? climg_frame_write(&copy, tops, strides, error)
            : gst_climg_fail(error, CLIMG_ERROR_DEVICE, "Could not map an input frame for reading");
    while (mapped--) {
        if (planes[mapped].meta)
            gst_video_meta_unmap(planes[mapped].meta, mapped, &planes[mapped].map);
        else
            gst_buffer_unmap(buffer, &planes[mapped].map);
    }
    return copied;
}
