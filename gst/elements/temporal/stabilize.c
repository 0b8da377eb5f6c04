#include "base/history.h"

typedef struct {
    GstClimgSettings shared;
    int look_ahead;
    ClimgStabilizeParams params;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, look_ahead, "look-ahead", "Later frames to plan with, which is also the latency",
                  0, 300, 15),
    GST_CLIMG_INT(Settings, params.smoothing, "smoothing",
                  "The span over which the path is smoothed, in frames", 1, CLIMG_MAX_SMOOTHING, 15),
    GST_CLIMG_DOUBLE(Settings, params.crop, "crop",
                     "The share of the width and of the height that is given up", 0, 0.5, 0.1),
    GST_CLIMG_SWITCH(Settings, params.tripod, "tripod", "Hold the first view"),
    {0},
};

static ClimgStabilizeParams params_for(const Settings *s, const GstClimgStream *stream)
{
    ClimgStabilizeParams params = s->params;
    params.pixel_aspect_ratio = gst_climg_pixel_aspect(&stream->in);
    return params;
}

static ClimgMapping *map_by(const double matrix[9], const GstClimgStream *stream, GError **error)
{
    return climg_mapping_new_matrix(stream->out.info.width, stream->out.info.height, matrix,
                                    CLIMG_MAPS_INPUT_TO_OUTPUT, CLIMG_HORIZON_CLIP_NEGATIVE, error);
}

/* Subsampled chroma at the picture's edge can lie just beyond its last sample. */
static bool warp(const ClimgFrame *src, const ClimgFrame *dst, gpointer mapping, GError **error)
{
    ClimgWarpParams params = CLIMG_WARP_PARAMS_INIT;
    params.border = CLIMG_BORDER_REPLICATE;
    return climg_warp_frame(src, dst, mapping, 0, &params, error);
}

static bool rehearse(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const double slight_turn[9] = {1.1, 0.01, 0, -0.01, 1.1, 0, 0, 0, 1};
    const ClimgStabilizeParams params = params_for(settings, picture->stream);
    g_autoptr(ClimgStabilizer) stabilizer = climg_stabilizer_new();
    g_autoptr(ClimgMapping) mapping = map_by(slight_turn, picture->stream, error);
    return mapping && warp(picture->src, picture->dst, mapping, error) &&
           climg_stabilizer_push(stabilizer, picture->src, &params, error);
}

static void clear_state(gpointer state)
{
    g_clear_pointer((ClimgStabilizer **)state, climg_stabilizer_free);
}

static int frames_ahead(gconstpointer settings, const GstVideoInfo *in)
{
    return ((const Settings *)settings)->look_ahead;
}

static bool take(gpointer state, const GstClimgHeldFrame *frame, const GstClimgStream *stream, GError **error)
{
    ClimgStabilizer **stabilizer = state;
    const ClimgStabilizeParams params = params_for(frame->settings, stream);
    if (!*stabilizer)
        *stabilizer = climg_stabilizer_new();
    return climg_stabilizer_push(*stabilizer, &frame->frame, &params, error);
}

static GstFlowReturn give(const GstClimgTurn *turn)
{
    const ClimgStabilizeParams params = params_for(turn->current->settings, turn->stream);
    const GstBuffer *label = turn->current->label;
    double matrix[9] = {[8] = 1};
    g_autoptr(GError) error = NULL;
    g_autoptr(ClimgMapping) mapping =
        climg_stabilizer_pull(*(ClimgStabilizer **)turn->state, matrix, &params, &error)
            ? map_by(matrix, turn->stream, &error)
            : NULL;
    if (!mapping)
        return gst_climg_post_error(turn->element, error);
    return gst_climg_history_push(turn, &(GstClimgResult){label->pts, label->duration, .mapping = mapping,
                                                          .work = warp, .data = mapping});
}

GST_CLIMG_FILTER(stabilize) = {
    .name = "clstabilize",
    .type_name = "GstClStabilize",
    .title = "OpenCL stabiliser",
    .classification = "Filter/Effect/Video",
    .description = "Removes camera shake in one pass, and follows deliberate pans",
    .refuses_fields = true,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_STABILIZE_PARAMS_INIT}},
    .state_size = sizeof(ClimgStabilizer *),
    .clear_state = clear_state,
    .history = &(const GstClimgHistoryRules){frames_ahead, take, give},
    .process = rehearse,
};
