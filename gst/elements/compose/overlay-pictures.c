#include "elements/compose/overlay-pictures.h"
#include "base/messages.h"
#include <io/raster.h>
#include <math.h>
#include <string.h>

static bool upload(ClimgFrame *frame, ClimgDevice *device, const void *pixels, int width, int height,
                   int stride, GError **error)
{
    return climg_frame_alloc(frame, device, GST_CLIMG_OVERLAY_LAYOUT, width, height, CLIMG_DEPTH_8U, error) &&
           climg_image_write(frame->planes, pixels, stride, error);
}

static guint32 word_of(const ClimgRaster *raster, gsize pixel)
{
    const float *values = raster->values + pixel * raster->channels;
    const bool is_gray = raster->channels < 3, has_alpha = raster->channels % 2 == 0;
    const float argb[4] = {has_alpha ? values[raster->channels - 1] : raster->maximum, values[0],
                           values[is_gray ? 0 : 1], values[is_gray ? 0 : 2]};
    guint32 word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | (guint32)lround(fmin(fmax(argb[i] / raster->maximum, 0), 1) * 255);
    return word;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow automatic cleanup. */
ClimgFrame *gst_climg_logo_read(ClimgDevice *device, const char *path, GError **error)
{
    g_auto(ClimgRaster) raster = {0};
    if (!climg_raster_read_picture(&raster, path, error))
        return NULL;
    const gsize count = (gsize)raster.width * raster.height;
    g_autofree guint32 *words = g_new(guint32, count);
    for (gsize i = 0; i < count; i++)
        words[i] = word_of(&raster, i);
    g_auto(ClimgFrame) frame = {0};
    if (!upload(&frame, device, words, raster.width, raster.height, 4 * raster.width, error))
        return NULL;
    climg_buffer_ref(frame.planes->buffer);
    return g_atomic_rc_box_dup(sizeof frame, &frame);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

ClimgFrame *gst_climg_logo_ref(ClimgFrame *logo)
{
    return g_atomic_rc_box_acquire(logo);
}

void gst_climg_logo_unref(ClimgFrame *logo)
{
    g_atomic_rc_box_release_full(logo, (GDestroyNotify)climg_frame_clear);
}

/* A rectangle's number changes with its pixels, but also when it is only copied or moved. */
typedef struct {
    guint seqnum;
    GBytes *bytes;
    int stride;
    ClimgFrame frame;
} Picture;

static void clear_picture(gpointer data)
{
    Picture *picture = data;
    g_bytes_unref(picture->bytes);
    climg_frame_clear(&picture->frame);
}

static void picture_unref(gpointer picture)
{
    g_rc_box_release_full(picture, clear_picture);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_unref)

void gst_climg_rectangles_clear(GstClimgRectangles *kept)
{
    g_clear_pointer(&kept->pictures, g_ptr_array_unref);
}

static Picture *picture_of(GstBuffer *pixels, const GPtrArray *known, ClimgDevice *device, GError **error)
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(pixels);
    const gint64 row = 4 * (gint64)meta->width, size = (gint64)meta->stride[0] * (meta->height - 1) + row;
    if (meta->stride[0] < row || meta->offset[0] + size > gst_buffer_get_size(pixels)) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                            "An overlay's buffer is too short for its picture");
        return NULL;
    }
    gpointer bytes;
    gsize length;
    gst_buffer_extract_dup(pixels, meta->offset[0], size, &bytes, &length);
    g_autoptr(Picture) picture = g_rc_box_new0(Picture);
    *picture = (Picture){.bytes = g_bytes_new_take(bytes, length), meta->stride[0]};
    for (guint i = 0; i < known->len; i++) {
        Picture *other = known->pdata[i];
        if (other->stride == picture->stride && other->frame.planes->width == (int)meta->width &&
            g_bytes_equal(other->bytes, picture->bytes))
            return g_rc_box_acquire(other);
    }
    return upload(&picture->frame, device, bytes, (int)meta->width, (int)meta->height, picture->stride, error)
               ? g_steal_pointer(&picture)
               : NULL;
}

static Picture *find_picture(GstVideoOverlayRectangle *rectangle, const GPtrArray *known, ClimgDevice *device,
                             GError **error)
{
    const guint seqnum = gst_video_overlay_rectangle_get_seqnum(rectangle);
    for (guint i = 0; i < known->len; i++)
        if (((Picture *)known->pdata[i])->seqnum == seqnum)
            return g_rc_box_acquire(known->pdata[i]);
    GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_argb(
        rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
    Picture *picture = picture_of(pixels, known, device, error);
    if (picture)
        picture->seqnum = seqnum;
    return picture;
}

static ClimgLayer layer_of(GstVideoOverlayRectangle *rectangle, const Picture *picture)
{
    ClimgLayer layer = {picture->frame, .alpha = gst_video_overlay_rectangle_get_global_alpha(rectangle)};
    guint width, height;
    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &layer.box.x, &layer.box.y, &width, &height);
    layer.box.width = (int)MIN(width, G_MAXINT);
    layer.box.height = (int)MIN(height, G_MAXINT);
    return layer;
}

/* A textoverlay repeats the rectangles of the one before it, and leaves that one's meta on the frame too. */
static bool is_among(const ClimgLayer *layer, const ClimgLayer *others, guint count)
{
    for (const ClimgLayer *other = others; count--; other++)
        if (other->frame.planes->buffer == layer->frame.planes->buffer && other->alpha == layer->alpha &&
            memcmp(&other->box, &layer->box, sizeof layer->box) == 0)
            return true;
    return false;
}

bool gst_climg_rectangles_list(GstClimgRectangles *kept, GstBuffer *buffer, ClimgDevice *device,
                               GArray *layers, GError **error)
{
    g_autoptr(GPtrArray) known =
        kept->pictures ? kept->pictures : g_ptr_array_new_with_free_func(picture_unref);
    kept->pictures = g_ptr_array_new_with_free_func(picture_unref);
    gpointer position = NULL;
    for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                             buffer, &position, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE));) {
        GstVideoOverlayComposition *overlay = ((GstVideoOverlayCompositionMeta *)meta)->overlay;
        const guint earlier = layers->len;
        for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlay); i++) {
            GstVideoOverlayRectangle *rectangle = gst_video_overlay_composition_get_rectangle(overlay, i);
            Picture *picture = find_picture(rectangle, known, device, error);
            if (!picture)
                return false;
            g_ptr_array_add(kept->pictures, picture);
            g_ptr_array_add(known, g_rc_box_acquire(picture));
            const ClimgLayer layer = layer_of(rectangle, picture);
            if (!is_among(&layer, (gpointer)layers->data, earlier))
                g_array_append_val(layers, layer);
        }
    }
    return true;
}
