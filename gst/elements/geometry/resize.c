#include "base/crop.h"
#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgInterpolation interpolation;
    bool add_borders;
    GstClimgCrop crop;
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

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, interpolation, "interpolation",
                   "How to sample; auto, area and lanczos shrink without aliasing", interpolations,
                   CLIMG_INTERPOLATION_AUTO),
    GST_CLIMG_SWITCH(Settings, add_borders, "add-borders",
                     "Keep the shape with square pixels and bars of border-color"),
    GST_CLIMG_BORDER_COLOR,
    GST_CLIMG_CROP(Settings),
    {0},
};

static GstClimgAxes axes(gconstpointer settings)
{
    return ((const Settings *)settings)->add_borders ? GST_CLIMG_AXES_BOXED : GST_CLIMG_AXES_STRETCHED;
}

/* The part of the output that shows the input. */
static ClimgRegion picture_box(const Settings *s, const GstClimgStream *stream)
{
    const GstVideoInfo *out = &stream->out.info;
    if (!s->add_borders)
        return (ClimgRegion){0, 0, out->width, out->height};
    const double shape = gst_climg_cropped_side(&s->crop, &stream->in, 0) *
                         gst_climg_pixel_aspect(&stream->in) /
                         gst_climg_cropped_side(&s->crop, &stream->in, 1);
    return climg_letterbox(shape / gst_climg_pixel_aspect(&stream->out), out->width, out->height);
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    if (!gst_climg_crop_check(&s->crop, &picture->stream->in, error))
        return NULL;
    const ClimgRegion box = picture_box(s, picture->stream);
    double scale[2], shift[2];
    for (int axis = 0; axis < 2; axis++) {
        const double side = gst_climg_cropped_side(&s->crop, &picture->stream->in, axis);
        scale[axis] = (axis ? box.height : box.width) / side;
        shift[axis] = (axis ? box.y : box.x) - 0.5 + (0.5 - s->crop.before[axis]) * scale[axis];
    }
    return gst_climg_map_scaling(picture, scale, shift, error);
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    const Settings *s = settings;
    const ClimgRegion box = picture_box(s, stream);
    const GstVideoInfo *in = &stream->in.info;
    return gst_climg_video_is_alike(&stream->in, &stream->out) && box.width == in->width &&
           box.height == in->height && gst_climg_cropped_side(&s->crop, &stream->in, 0) == in->width &&
           gst_climg_cropped_side(&s->crop, &stream->in, 1) == in->height;
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const ClimgRegion box = picture_box(s, picture->stream);
    const ClimgResizeParams params = {sizeof params,
                                      s->interpolation,
                                      s->crop.before[0],
                                      s->crop.before[1],
                                      gst_climg_cropped_side(&s->crop, &picture->stream->in, 0),
                                      gst_climg_cropped_side(&s->crop, &picture->stream->in, 1)};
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
