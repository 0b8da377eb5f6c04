#include "base/element.h"
#include "io/numbers.h"

typedef struct {
    GstClimgSettings shared;
    char *matrix;
    bool inverse;
    double angle, scale, translate_x, translate_y;

    bool has_matrix;
    double given[9];
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, matrix, "matrix",
                   "6 numbers by row that map input to output, in place of angle, scale and translation"),
    GST_CLIMG_SWITCH(Settings, inverse, "inverse", "The matrix maps output to input"),
    GST_CLIMG_DOUBLE(Settings, angle, "angle", "Degrees counter-clockwise about the centre", -G_MAXFLOAT,
                     G_MAXFLOAT, 0),
    GST_CLIMG_DOUBLE(Settings, scale, "scale", "Zoom about the centre", -G_MAXFLOAT, G_MAXFLOAT, 1),
    GST_CLIMG_DOUBLE(Settings, translate_x, "translate-x", "Pixels to the right", -G_MAXFLOAT, G_MAXFLOAT, 0),
    GST_CLIMG_DOUBLE(Settings, translate_y, "translate-y", "Pixels down", -G_MAXFLOAT, G_MAXFLOAT, 0),
    GST_CLIMG_WARP_SAMPLING,
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    s->given[8] = 1;
    return climg_parse_optional_numbers(s->matrix, "matrix", 6, s->given, &s->has_matrix, error) &&
           (s->has_matrix || s->scale != 0 ||
            gst_climg_invalid(error, "scale is 0, which makes the matrix singular"));
}

/* Turns the picture as it is displayed, about the input's centre, which lands on the output's. */
static void turn_and_shift(const Settings *s, const GstClimgStream *stream, double matrix[9])
{
    const GstVideoInfo *in = &stream->in.info, *out = &stream->out.info;
    const double radians = fmod(s->angle, 360) * G_PI / 180, aspect = gst_climg_pixel_aspect(&stream->in);
    const bool is_quarter = fmod(s->angle, 90) == 0;
    const double cosine = s->scale * (is_quarter ? round(cos(radians)) : cos(radians)),
                 sine = s->scale * (is_quarter ? round(sin(radians)) : sin(radians));
    const double x = (in->width - 1) / 2.0, y = (in->height - 1) / 2.0;
    matrix[0] = matrix[4] = cosine;
    matrix[1] = sine / aspect;
    matrix[3] = -sine * aspect;
    matrix[2] = (out->width - 1) / 2.0 + s->translate_x - matrix[0] * x - matrix[1] * y;
    matrix[5] = (out->height - 1) / 2.0 + s->translate_y - matrix[3] * x - matrix[4] * y;
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *out = &picture->stream->out.info;
    double turn[9] = {[8] = 1};
    turn_and_shift(s, picture->stream, turn);
    return climg_mapping_new_matrix(out->width, out->height, s->has_matrix ? s->given : turn,
                                    s->has_matrix && s->inverse ? CLIMG_MAPS_OUTPUT_TO_INPUT
                                                                : CLIMG_MAPS_INPUT_TO_OUTPUT,
                                    CLIMG_HORIZON_CLIP_NEGATIVE, error);
}

GST_CLIMG_FILTER(warp_affine) = {
    .name = "clwarpaffine",
    .type_name = "GstClWarpAffine",
    .title = "OpenCL affine warp",
    .classification = "Filter/Effect/Video",
    .description = "Rotates, scales, shears and shifts video",
    .geometry = GST_CLIMG_SIZE_FROM_CAPS,
    .schema = {sizeof(Settings), properties},
    .load = load,
    .map = map,
};
