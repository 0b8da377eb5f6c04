#include "base/filter.h"

typedef struct {
    GstClimgSettings shared;
    int direction;
    int tagged; /* the direction that the stream's tags ask for */
} Settings;

/* GstVideoDirection registers it. */
static const GstClimgEnum directions = {"GstVideoOrientationMethod"};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, direction, "video-direction",
                   "The flip or turn; auto follows the image-orientation tag", directions,
                   GST_VIDEO_ORIENTATION_IDENTITY),
    GST_CLIMG_ENUM(
        GstClimgSettings, sampling.interpolation, "interpolation",
        "For subsampled chroma that lands between its sites; nearest flips each plane as it is, without loss",
        gst_climg_interpolations, CLIMG_INTERPOLATION_LINEAR),
    GST_CLIMG_ENUM(Settings, tagged, "tagged direction", NULL, directions, GST_VIDEO_ORIENTATION_IDENTITY),
    {0},
};

static const ClimgFlip flips[] = {
    [GST_VIDEO_ORIENTATION_IDENTITY] = CLIMG_FLIP_NONE,
    [GST_VIDEO_ORIENTATION_90R] = CLIMG_FLIP_CLOCKWISE,
    [GST_VIDEO_ORIENTATION_180] = CLIMG_FLIP_HALF_TURN,
    [GST_VIDEO_ORIENTATION_90L] = CLIMG_FLIP_COUNTERCLOCKWISE,
    [GST_VIDEO_ORIENTATION_HORIZ] = CLIMG_FLIP_HORIZONTAL,
    [GST_VIDEO_ORIENTATION_VERT] = CLIMG_FLIP_VERTICAL,
    [GST_VIDEO_ORIENTATION_UL_LR] = CLIMG_FLIP_TRANSPOSE,
    [GST_VIDEO_ORIENTATION_UR_LL] = CLIMG_FLIP_TRANSVERSE,
};

static ClimgFlip flip_of(const Settings *s)
{
    return flips[s->direction == GST_VIDEO_ORIENTATION_AUTO ? s->tagged : s->direction];
}

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    return ((Settings *)settings)->direction <= GST_VIDEO_ORIENTATION_AUTO ||
           gst_climg_invalid(error, "video-direction cannot be custom; clwarpaffine turns by any angle");
}

static GstClimgAxes axes(gconstpointer settings)
{
    return flip_of(settings) & CLIMG_FLIP_TRANSPOSE ? GST_CLIMG_AXES_SWAPPED : GST_CLIMG_AXES_KEPT;
}

static int output_side(gconstpointer settings, int axis, int input_side)
{
    return input_side;
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return flip_of(settings) == CLIMG_FLIP_NONE;
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *out = &picture->stream->out.info;
    const bool turns = flip_of(s) & CLIMG_FLIP_TRANSPOSE, across = flip_of(s) & CLIMG_FLIP_HORIZONTAL,
               down = flip_of(s) & CLIMG_FLIP_VERTICAL;
    double matrix[9] = {[2] = across ? out->width - 1 : 0, [5] = down ? out->height - 1 : 0, [8] = 1};
    matrix[turns ? 1 : 0] = across ? -1 : 1;
    matrix[turns ? 3 : 4] = down ? -1 : 1;
    return climg_mapping_new_matrix(out->width, out->height, matrix, CLIMG_MAPS_INPUT_TO_OUTPUT,
                                    CLIMG_HORIZON_CLIP_NEGATIVE, error);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_flip_frame(picture->src, picture->dst, flip_of(s), s->shared.sampling.interpolation, error);
}

/* Returns whether the element is following tags. */
static bool store_tag(GstClimgFilter *self, GstVideoOrientationMethod direction)
{
    Settings *s = gst_climg_values_begin_edit(&self->values);
    const bool follows = s->direction == GST_VIDEO_ORIENTATION_AUTO, is_new = s->tagged != (int)direction;
    s->tagged = (int)direction;
    gst_climg_values_end_edit(&self->values, is_new);
    return follows;
}

/* Takes over `event`. Once the picture is upright the tag must say so, or a sink would turn it again. */
static GstEvent *follow_tags(GstClimgFilter *self, GstEvent *event)
{
    GstTagList *tags;
    GstVideoOrientationMethod direction;
    gst_event_parse_tag(event, &tags);
    if (!gst_video_orientation_from_tag(tags, &direction) || !store_tag(self, direction))
        return event;
    tags = gst_tag_list_copy(tags);
    gst_tag_list_add(tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);
    gst_event_unref(event);
    return gst_event_new_tag(tags);
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START)
        store_tag((GstClimgFilter *)base, GST_VIDEO_ORIENTATION_IDENTITY);
    else if (GST_EVENT_TYPE(event) == GST_EVENT_TAG)
        event = follow_tags((GstClimgFilter *)base, event);
    return GST_CLIMG_FILTER_CLASS->sink_event(base, event);
}

static void class_init(GstBaseTransformClass *klass)
{
    klass->sink_event = sink_event;
}

static void add_video_direction(GType type)
{
    g_type_ensure(GST_TYPE_VIDEO_ORIENTATION_METHOD);
    g_type_add_interface_static(type, GST_TYPE_VIDEO_DIRECTION, &(GInterfaceInfo){0});
}

GST_CLIMG_FILTER(flip) = {
    .name = "clflip",
    .type_name = "GstClFlip",
    .title = "OpenCL flip",
    .classification = "Filter/Effect/Video",
    .description = "Flips video, or turns it by quarters",
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .keeps_views = true,
    .schema = {sizeof(Settings), properties},
    .load = load,
    .axes = axes,
    .output_side = output_side,
    .map = map,
    .is_identity = is_identity,
    .process = process,
    .type_init = add_video_direction,
    .class_init = class_init,
};
