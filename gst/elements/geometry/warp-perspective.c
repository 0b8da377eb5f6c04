#include "base/element.h"
#include "io/numbers.h"

typedef struct {
    bool is_given;
    double points[8];
} Quad;

typedef struct {
    GstClimgSettings shared;
    char *matrix, *src_points, *dst_points;
    bool inverse, clip_horizon;

    bool has_matrix;
    double given[9];
    Quad src, dst;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, matrix, "matrix",
                   "9 numbers by row that map input to output, in place of the points"),
    GST_CLIMG_SWITCH(Settings, inverse, "inverse", "The matrix maps output to input"),
    GST_CLIMG_TEXT(Settings, src_points, "src-points",
                   "Four x y pairs in the input. Empty is its corner pixels, clockwise from the top left"),
    GST_CLIMG_TEXT(
        Settings, dst_points, "dst-points",
        "Where those points land in the output. Empty is its corner pixels, clockwise from the top left"),
    {GST_CLIMG_FIELD(SWITCH, Settings, clip_horizon, "clip-horizon",
                     "Where the horizon crosses the output, show border-color on the mirrored side"),
     true},
    GST_CLIMG_WARP_SAMPLING,
    {0},
};

static bool load_quad(Quad *quad, const char *text, const char *name, GError **error)
{
    return climg_parse_optional_numbers(text, name, 8, quad->points, &quad->is_given, error) &&
           (!quad->is_given || climg_four_point_matrix(quad->points, quad->points, (double[9]){0}, NULL) ||
            gst_climg_invalid(error, "%s has three points on one line", name));
}

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    return climg_parse_optional_numbers(s->matrix, "matrix", 9, s->given, &s->has_matrix, error) &&
           load_quad(&s->src, s->src_points, "src-points", error) &&
           load_quad(&s->dst, s->dst_points, "dst-points", error);
}

/* The corners of a frame one pixel thin would lie on a line, so it counts as two. */
static Quad quad_in(Quad quad, const GstVideoInfo *frame)
{
    const double right = MAX(frame->width - 1, 1), bottom = MAX(frame->height - 1, 1);
    return quad.is_given ? quad : (Quad){true, {0, 0, right, 0, right, bottom, 0, bottom}};
}

/* Whether any corner of the output lies on the side of the horizon where w is positive. */
static bool faces_output(const double to_input[9], const GstVideoInfo *out)
{
    return to_input[8] + fmax(to_input[6] * (out->width - 1), 0) + fmax(to_input[7] * (out->height - 1), 0) >
           0;
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *out = &picture->stream->out.info;
    const ClimgHorizon horizon = s->clip_horizon ? CLIMG_HORIZON_CLIP_MIRRORED : CLIMG_HORIZON_IGNORE;
    if (s->has_matrix)
        return climg_mapping_new_matrix(out->width, out->height, s->given,
                                        s->inverse ? CLIMG_MAPS_OUTPUT_TO_INPUT : CLIMG_MAPS_INPUT_TO_OUTPUT,
                                        horizon, error);

    const Quad from = quad_in(s->src, &picture->stream->in.info), to = quad_in(s->dst, out);
    double to_input[9];
    if (!climg_four_point_matrix(to.points, from.points, to_input, error))
        return NULL;
    /* The side that holds the points shows, even if their order mirrors it. */
    return climg_mapping_new_matrix(
        out->width, out->height, to_input, CLIMG_MAPS_OUTPUT_TO_INPUT,
        s->clip_horizon && faces_output(to_input, out) ? CLIMG_HORIZON_CLIP_NEGATIVE : horizon, error);
}

GST_CLIMG_FILTER(warp_perspective) = {
    .name = "clwarpperspective",
    .type_name = "GstClWarpPerspective",
    .title = "OpenCL perspective warp",
    .classification = "Filter/Effect/Video",
    .description = "Warps video by a 3x3 matrix, or from four points to four others",
    .geometry = GST_CLIMG_SIZE_FROM_CAPS,
    .schema = {sizeof(Settings), properties},
    .load = load,
    .map = map,
};
