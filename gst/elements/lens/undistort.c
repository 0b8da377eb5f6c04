#include "base/element.h"
#include "io/numbers.h"

typedef struct {
    GstClimgSettings shared;
    char *location, *extrinsics, *camera, *camera_matrix, *distortion;
    double fisheye_fov;
    int model; /* counted from CLIMG_LENS_AUTO */
    ClimgViewParams view;
    ClimgBorder border;
    char *output_matrix, *homography;

    ClimgCalibration *calibration;
    int checked_size[2]; /* of the input that the calibration was last held against */
} Settings;

#define MODEL(name) (CLIMG_LENS_##name - CLIMG_LENS_AUTO)

static const GstClimgEnum models = {
    "GstClimgLensModel",
    (const GEnumValue[]){
        {MODEL(AUTO), "As the file or the number of coefficients says", "auto"},
        {MODEL(PINHOLE), "OpenCV's standard model: plumb_bob, rational, radtan", "pinhole"},
        {MODEL(FISHEYE), "OpenCV's fisheye model: equidistant", "fisheye"},
        {MODEL(EQUIRECTANGULAR), "360-degree video, which needs no calibration", "equirectangular"},
        {MODEL(UNIFIED), "Mei's omnidirectional model: xi k1 k2 p1 p2", "unified"},
        {MODEL(EUCM), "The enhanced unified model: alpha beta", "eucm"},
        {MODEL(DOUBLE_SPHERE), "The double sphere model: xi alpha", "double-sphere"},
        {0}}};

static const GstClimgEnum mounts = {
    "GstClimgMount", (const GEnumValue[]){{CLIMG_MOUNT_WALL, "The camera looks ahead", "wall"},
                                          {CLIMG_MOUNT_CEILING, "The camera looks down", "ceiling"},
                                          {CLIMG_MOUNT_FLOOR, "The camera looks up", "floor"},
                                          {0}}};

static const GstClimgEnum projections = {
    "GstClimgProjection",
    (const GEnumValue[]){
        {CLIMG_PROJECTION_PLANE, "Straight lines stay straight", "plane"},
        {CLIMG_PROJECTION_CYLINDRICAL, "A panorama whose uprights stay straight", "cylindrical"},
        {CLIMG_PROJECTION_SPHERICAL, "Longitude and latitude", "spherical"},
        {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, location, "location",
                   "A calibration file from OpenCV, NumPy, ROS, Kalibr, Gyroflow, COLMAP, a SLAM system or a "
                   "camera's maker"),
    GST_CLIMG_TEXT(Settings, camera, "camera",
                   "Which of the file's cameras: left, right, an index or its name. Empty is the first"),
    GST_CLIMG_TEXT(Settings, extrinsics, "extrinsics",
                   "The second file of an OpenCV stereo pair, with R1, P1, R2 and P2, or with R and T"),
    GST_CLIMG_TEXT(Settings, camera_matrix, "camera-matrix", "9 numbers by row, in place of a file"),
    GST_CLIMG_TEXT(Settings, distortion, "distortion",
                   "The model's coefficients, which go with camera-matrix"),
    GST_CLIMG_DOUBLE(Settings, fisheye_fov, "fisheye-fov",
                     "Degrees across the width of an ideal fisheye, in place of a calibration; 0 is unset", 0,
                     720, 0),
    GST_CLIMG_ENUM(Settings, model, "model", "The lens model", models, MODEL(AUTO)),
    GST_CLIMG_ENUM(Settings, view.projection, "projection", "The surface that the view is drawn on",
                   projections, CLIMG_PROJECTION_PLANE),
    GST_CLIMG_ENUM(Settings, view.mount, "mount",
                   "Where the camera is fixed. Off a wall, a pitch of 0 is the horizon", mounts,
                   CLIMG_MOUNT_WALL),
    GST_CLIMG_DOUBLE(Settings, view.yaw, "yaw", "Degrees that the view turns to the right", -G_MAXFLOAT,
                     G_MAXFLOAT, 0),
    GST_CLIMG_DOUBLE(Settings, view.pitch, "pitch", "Degrees that the view turns up", -G_MAXFLOAT, G_MAXFLOAT,
                     0),
    GST_CLIMG_DOUBLE(Settings, view.roll, "roll", "Degrees that the view rolls clockwise", -G_MAXFLOAT,
                     G_MAXFLOAT, 0),
    GST_CLIMG_DOUBLE(Settings, view.zoom, "zoom", "Multiplies the view's focal length", 1e-6, 1e6, 1),
    GST_CLIMG_DOUBLE(Settings, view.fov, "fov", "Degrees across the output, in place of zoom; 0 is unset", 0,
                     360, 0),
    GST_CLIMG_DOUBLE(
        Settings, view.alpha, "alpha",
        "0 shows only valid pixels, and 1 keeps all of the input; -1 is the calibration's own view", -1, 1,
        -1),
    GST_CLIMG_TEXT(Settings, output_matrix, "output-matrix",
                   "The view's camera matrix in output pixels, 9 numbers by row, in place of the file's P"),
    GST_CLIMG_TEXT(Settings, homography, "homography", "9 numbers by row that map the view to the output"),
    GST_CLIMG_WARP_INTERPOLATION,
    GST_CLIMG_BORDER(Settings, border, CLIMG_BORDER_CONSTANT),
    {0},
};

static bool check_source(const Settings *s, GError **error)
{
    const int sources = (s->location != NULL) + (s->camera_matrix != NULL) + (s->fisheye_fov > 0);
    if (s->distortion && !s->camera_matrix)
        return gst_climg_invalid(error, "distortion is set, but camera-matrix is not");
    if (sources > 1 || (sources == 0 && s->model != MODEL(EQUIRECTANGULAR)))
        return gst_climg_invalid(error, "%s of location, camera-matrix and fisheye-fov must be set",
                                 sources ? "Only one" : "There is no calibration: one");
    if (s->extrinsics && !s->location)
        return gst_climg_invalid(error, "extrinsics is set, but location is not");
    return s->fisheye_fov == 0 || s->model == MODEL(AUTO) || s->model == MODEL(FISHEYE) ||
           gst_climg_invalid(error, "fisheye-fov does not go with model=%s",
                             models.values[s->model].value_nick);
}

static ClimgCalibration *parse_calibration(const Settings *s, ClimgLensModel model, GError **error)
{
    g_autoptr(GArray) matrix = climg_parse_numbers(s->camera_matrix, "camera-matrix", error);
    g_autoptr(GArray) distortion = matrix ? climg_parse_numbers(s->distortion, "distortion", error) : NULL;
    if (!distortion ||
        !(matrix->len == 9 || matrix->len == 4 ||
          gst_climg_invalid(error, "camera-matrix needs 9 numbers, or fx fy cx cy, not %u", matrix->len)))
        return NULL;
    const double *n = (gpointer)matrix->data;
    ClimgCalibration *calibration =
        climg_calibration_new(model, matrix->len == 9 ? n : (double[]){n[0], 0, n[2], 0, n[1], n[3], 0, 0, 1},
                              (gpointer)distortion->data, (int)distortion->len, error);
    g_prefix_error(error, "Cannot use camera-matrix and distortion: ");
    return calibration;
}

static ClimgCalibration *new_calibration(const Settings *s, GError **error)
{
    const ClimgLensModel model = s->model + CLIMG_LENS_AUTO;
    if (s->location)
        return climg_calibration_read(
            s->location,
            &(ClimgCalibrationParams){sizeof(ClimgCalibrationParams), s->camera, s->extrinsics, model},
            error);
    if (s->camera_matrix)
        return parse_calibration(s, model, error);
    return s->fisheye_fov > 0 ? climg_calibration_new_ideal(CLIMG_LENS_FISHEYE, s->fisheye_fov, error)
                              : climg_calibration_new_ideal(model, 360, error);
}

static bool is_same_camera(const Settings *a, const Settings *b)
{
    return a->location == b->location && a->extrinsics == b->extrinsics && a->camera == b->camera &&
           a->camera_matrix == b->camera_matrix && a->distortion == b->distortion &&
           a->fisheye_fov == b->fisheye_fov && a->model == b->model;
}

static bool is_invertible(const double matrix[9])
{
    g_autoptr(ClimgMapping) mapping =
        climg_mapping_new_matrix(1, 1, matrix, CLIMG_MAPS_INPUT_TO_OUTPUT, CLIMG_HORIZON_IGNORE, NULL);
    return mapping;
}

static bool parse_matrix(const char *text, const char *name, double matrix[9], GError **error)
{
    bool given;
    return climg_parse_optional_numbers(text, name, 9, matrix, &given, error) &&
           (!given || is_invertible(matrix) || gst_climg_invalid(error, "%s is singular", name));
}

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const Settings *old = previous;
    s->view.size = sizeof s->view;
    if (!check_source(s, error) ||
        !parse_matrix(s->output_matrix, "output-matrix", s->view.output_matrix, error) ||
        !parse_matrix(s->homography, "homography", s->view.homography, error))
        return false;
    if (!old || !is_same_camera(s, old))
        return (s->calibration = new_calibration(s, error));
    memcpy(s->checked_size, old->checked_size, sizeof s->checked_size);
    return (s->calibration = climg_calibration_ref(old->calibration));
}

static void unload(gpointer settings)
{
    g_clear_pointer(&((Settings *)settings)->calibration, climg_calibration_unref);
}

static bool lens_view(gconstpointer settings, const GstClimgStream *stream, ClimgLensView *view,
                      GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *in = &stream->in.info, *out = &stream->out.info;
    ClimgViewParams params = s->view;
    memcpy(params.input_size, (int[]){in->width, in->height}, sizeof params.input_size);
    memcpy(params.output_size, (int[]){out->width, out->height}, sizeof params.output_size);
    params.input_aspect = gst_climg_pixel_aspect(&stream->in);
    params.output_aspect = gst_climg_pixel_aspect(&stream->out);
    return climg_calibration_view(s->calibration, view, &params, error);
}

static void warn_if_unsuited(Settings *s, const GstClimgPicture *picture)
{
    const int size[2] = {picture->stream->in.info.width, picture->stream->in.info.height};
    g_autoptr(GError) doubt = NULL;
    if (memcmp(size, s->checked_size, sizeof size) != 0 &&
        !climg_calibration_suits(s->calibration, size[0], size[1], &doubt))
        gst_climg_warn(picture->element, "%s", doubt->message);
    memcpy(s->checked_size, size, sizeof size);
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    Settings *s = settings;
    ClimgLensView view;
    if (!lens_view(s, picture->stream, &view, error))
        return NULL;
    warn_if_unsuited(s, picture);
    s->shared.sampling.border = view.model == CLIMG_LENS_EQUIRECTANGULAR ? CLIMG_BORDER_WRAP : s->border;
    return climg_mapping_new_lens(picture->stream->out.info.width, picture->stream->out.info.height, &view,
                                  error);
}

GST_CLIMG_FILTER(undistort) = {
    .name = "clundistort",
    .type_name = "GstClUndistort",
    .title = "OpenCL lens correction",
    .classification = "Filter/Effect/Video",
    .description = "Corrects a lens from its calibration, and pans, tilts and zooms within its picture",
    .geometry = GST_CLIMG_SIZE_FROM_CAPS,
    .schema = {sizeof(Settings), properties, unload},
    .load = load,
    .map = map,
};
