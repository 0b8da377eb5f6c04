#include "base/element.h"

#define FROM_CAPS (-1)

typedef struct {
    GstClimgSettings shared;
    int before[2], after[2]; /* across and down */
} Settings;

#define SIDE(field, name)                                                                                 \
    GST_CLIMG_INT(Settings, field, name, "Pixels to take off the " name " (-1: as downstream caps need)", \
                  FROM_CAPS, CLIMG_MAX_SIDE, 0)

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,       SIDE(before[0], "left"),  SIDE(after[0], "right"),
    SIDE(before[1], "top"), SIDE(after[1], "bottom"), {0},
};

static int output_side(gconstpointer settings, int axis, int input_side)
{
    const Settings *s = settings;
    const int rest = MAX(input_side - MAX(s->before[axis], 0) - MAX(s->after[axis], 0), 1);
    return s->before[axis] == FROM_CAPS || s->after[axis] == FROM_CAPS ? -rest : rest;
}

static int side_of(const GstClimgVideo *video, int axis)
{
    return axis ? video->info.height : video->info.width;
}

static int first_kept(const Settings *s, const GstClimgStream *stream, int axis)
{
    const int lost = side_of(&stream->in, axis) - side_of(&stream->out, axis);
    if (s->before[axis] != FROM_CAPS)
        return s->before[axis];
    return s->after[axis] == FROM_CAPS ? lost / 2 : lost - s->after[axis];
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return gst_climg_video_is_alike(&stream->in, &stream->out);
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const GstClimgStream *stream = picture->stream;
    for (int axis = 0; axis < 2; axis++)
        if (MAX(s->before[axis], 0) + MAX(s->after[axis], 0) >= side_of(&stream->in, axis)) {
            g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "%s leave nothing of %d pixels",
                        axis ? "top and bottom" : "left and right", side_of(&stream->in, axis));
            return NULL;
        }
    return gst_climg_map_scaling(picture, (double[]){1, 1},
                                 (double[]){-first_kept(s, stream, 0), -first_kept(s, stream, 1)}, error);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_crop_frame(picture->src, picture->dst, first_kept(s, picture->stream, 0),
                            first_kept(s, picture->stream, 1), error);
}

GST_CLIMG_FILTER(crop) = {
    .name = "clcrop",
    .type_name = "GstClCrop",
    .title = "OpenCL crop",
    .classification = "Filter/Effect/Video",
    .description = "Takes pixels off the sides of video",
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .schema = {sizeof(Settings), properties},
    .output_side = output_side,
    .map = map,
    .is_identity = is_identity,
    .process = process,
};
