#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgInterpolation interpolation;
    bool add_borders;
    double before[2], after[2]; /* what is cropped, across and down */
} Settings;

static const GstClimgEnum interpolations = {
    "GstClimgResizeInterpolation",
    (const GEnumValue[]){{CLIMG_INTERPOLATION_AUTO, GST_CLIMG_AUTO_BLURB, "auto"},
                         {CLIMG_INTERPOLATION_NEAREST, "Nearest pixel", "nearest"},
                         {CLIMG_INTERPOLATION_LINEAR, "Bilinear", "linear"},
                         {CLIMG_INTERPOLATION_CUBIC, "Bicubic", "cubic"},
                         {CLIMG_INTERPOLATION_AREA, "The mean of what a pixel covers", "area"},
                         {CLIMG_INTERPOLATION_LANCZOS, "Lanczos, with four lobes", "lanczos"},
                         {0}}};

#define CROP(field, side)                           \
    GST_CLIMG_DOUBLE(Settings, field, "crop-" side, \
                     "Pixels of the input to leave out at the " side ", whole or not", 0, CLIMG_MAX_SIDE, 0)

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, interpolation, "interpolation",
                   "How to sample; auto, area and lanczos shrink without aliasing", interpolations,
                   CLIMG_INTERPOLATION_AUTO),
    GST_CLIMG_SWITCH(Settings, add_borders, "add-borders",
                     "Keep the shape with square pixels and bars of border-color"),
    GST_CLIMG_BORDER_COLOR,
    CROP(before[0], "left"),
    CROP(after[0], "right"),
    CROP(before[1], "top"),
    CROP(after[1], "bottom"),
    {0},
};

static GstClimgAxes axes(gconstpointer settings)
{
    return ((const Settings *)settings)->add_borders ? GST_CLIMG_AXES_BOXED : GST_CLIMG_AXES_STRETCHED;
}

/* Of the part of the input that is shown. */
static double window_side(const Settings *s, const GstClimgStream *stream, int axis)
{
    return (axis ? stream->in.info.height : stream->in.info.width) - s->before[axis] - s->after[axis];
}

/* The part of the output that shows it. */
static ClimgRegion picture_box(const Settings *s, const GstClimgStream *stream)
{
    const GstVideoInfo *out = &stream->out.info;
    if (!s->add_borders)
        return (ClimgRegion){0, 0, out->width, out->height};
    const double shape =
        window_side(s, stream, 0) * gst_climg_pixel_aspect(&stream->in) / window_side(s, stream, 1);
    return climg_letterbox(shape / gst_climg_pixel_aspect(&stream->out), out->width, out->height);
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const ClimgRegion box = picture_box(s, picture->stream);
    double scale[2], shift[2];
    for (int axis = 0; axis < 2; axis++) {
        const double side = window_side(s, picture->stream, axis);
        if (side < 1) {
            g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "%s leave less than a pixel of the input",
                        axis ? "crop-top and crop-bottom" : "crop-left and crop-right");
            return NULL;
        }
        scale[axis] = (axis ? box.height : box.width) / side;
        shift[axis] = (axis ? box.y : box.x) - 0.5 + (0.5 - s->before[axis]) * scale[axis];
    }
    return gst_climg_map_scaling(picture, scale, shift, error);
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    const ClimgRegion box = picture_box(settings, stream);
    const GstVideoInfo *in = &stream->in.info;
    return gst_climg_video_is_alike(&stream->in, &stream->out) && box.width == in->width &&
           box.height == in->height && window_side(settings, stream, 0) == in->width &&
           window_side(settings, stream, 1) == in->height;
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const ClimgRegion box = picture_box(s, picture->stream);
    const ClimgResizeParams params = {sizeof params,
                                      s->interpolation,
                                      s->before[0],
                                      s->before[1],
                                      window_side(s, picture->stream, 0),
                                      window_side(s, picture->stream, 1)};
    return climg_resize_frame(picture->src, picture->dst, &box, s->shared.border_color, &params, error);
}

GST_CLIMG_FILTER(resize) = {
    .name = "clresize",
    .type_name = "GstClResize",
    .title = "OpenCL resize",
    .classification = "Filter/Converter/Video/Scaler",
    .description = "Scales video to the size that downstream asks for",
    .geometry = GST_CLIMG_SIZE_FROM_CAPS,
    .keeps_views = true,
    .schema = {sizeof(Settings), properties},
    .axes = axes,
    .map = map,
    .is_identity = is_identity,
    .process = process,
};
