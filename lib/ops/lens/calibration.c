/* A calibration, and how it is fitted to a picture's size. */
#include "ops/lens/calibration.h"
#include "core/params.h"
#include "io/calibration/camera.h"
#include "io/calibration/file.h"

struct ClimgCalibration {
    GArray *modes;  /* of ClimgCameraMode; most files have one */
    char *name;     /* of the file; NULL if there is none */
    double degrees; /* across an ideal lens; 0 for another */
};

static void clear(gpointer data)
{
    ClimgCalibration *calibration = data;
    g_array_unref(calibration->modes);
    g_free(calibration->name);
}

ClimgCalibration *climg_calibration_ref(ClimgCalibration *calibration)
{
    g_return_val_if_fail(calibration, NULL);
    return g_atomic_rc_box_acquire(calibration);
}

void climg_calibration_unref(ClimgCalibration *calibration)
{
    if (calibration)
        g_atomic_rc_box_release_full(calibration, clear);
}

static ClimgCalibration *new_calibration(const ClimgCameraMode *mode)
{
    ClimgCalibration *calibration = g_atomic_rc_box_new0(ClimgCalibration);
    calibration->modes = g_array_new(FALSE, FALSE, sizeof *mode);
    g_array_append_vals(calibration->modes, mode, mode != NULL);
    return calibration;
}

static bool check_model(ClimgLensModel model, GError **error)
{
    return model == CLIMG_LENS_AUTO || climg_check_enum((int)model, CLIMG_LENS_DOUBLE_SPHERE, "model", error);
}

ClimgCalibration *climg_calibration_read(const char *path, const ClimgCalibrationParams *given,
                                         GError **error)
{
    ClimgCalibrationParams params = CLIMG_CALIBRATION_PARAMS_INIT;
    g_autoptr(ClimgCalibration) calibration = new_calibration(NULL);
    if (!climg_given(path, error) || !climg_take_params(&params, given, error) ||
        !check_model(params.model, error) ||
        !climg_read_camera_modes(calibration->modes, path, &params, error))
        return NULL;
    calibration->name = g_filename_display_name(path);
    if (g_array_index(calibration->modes, ClimgCameraMode, 0).camera.model == CLIMG_LENS_EQUIRECTANGULAR)
        calibration->degrees = 360;
    return g_steal_pointer(&calibration);
}

ClimgCalibration *climg_calibration_new(ClimgLensModel model, const double camera_matrix[9],
                                        const double *distortion, int count, GError **error)
{
    ClimgCameraMode mode = {0};
    const bool is_valid =
        check_model(model, error) && climg_check_finite(camera_matrix, 9, "camera_matrix", error) &&
        climg_check_range(count, 0, LENS_COEFFICIENTS, "The number of distortion coefficients", error) &&
        (count == 0 || climg_check_finite(distortion, count, "distortion", error)) &&
        climg_camera_init(&mode.camera, climg_matrix_from_rows(camera_matrix, 3), "The camera matrix",
                          error) &&
        climg_camera_set_lens(&mode.camera, model, distortion, count, "distortion", error);
    return is_valid ? new_calibration(&mode) : NULL;
}

ClimgCalibration *climg_calibration_new_ideal(ClimgLensModel model, double degrees, GError **error)
{
    const bool is_valid = (model == CLIMG_LENS_FISHEYE || model == CLIMG_LENS_EQUIRECTANGULAR ||
                           climg_invalid(error, "An ideal lens is a fisheye or equirectangular")) &&
                          climg_check_range(degrees, 1e-30, 720, "degrees", error);
    if (!is_valid)
        return NULL;
    ClimgCalibration *calibration = new_calibration(&(ClimgCameraMode){{model}});
    calibration->degrees = degrees;
    return calibration;
}

static ClimgCamera ideal_camera(ClimgLensModel model, double degrees, const int size[2], double aspect)
{
    /* 360-degree video goes from pole to pole, whatever its shape. */
    const double across = size[0] / (degrees * G_PI / 180);
    const double down = model == CLIMG_LENS_EQUIRECTANGULAR ? size[1] / G_PI : across * aspect;
    const ClimgMatrix matrix = climg_matrix_scaling(across, (size[0] - 1) / 2.0, down, (size[1] - 1) / 2.0);
    return (ClimgCamera){model, .matrix = matrix, .rotation = climg_matrix_scaling(1, 0, 1, 0),
                         .output = matrix};
}

static bool is_same_size(const int a[2], const int b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

/* The smaller of the two may have been rounded by a pixel each way. */
static bool is_same_shape(const int a[2], const int b[2])
{
    return fabs((double)a[0] * b[1] - (double)a[1] * b[0]) <= MAX(a[0] + a[1], b[0] + b[1]);
}

/* A sensor's modes are crops of each other, so that one cannot stand in for another of the same shape. */
static bool choose_mode(const GArray *modes, const int size[2], ClimgCameraMode *chosen, GError **error)
{
    g_autoptr(GString) sizes = g_string_new(NULL);
    int alike = 0;
    for (guint i = 0; i < modes->len; i++) {
        const ClimgCameraMode *mode = &g_array_index(modes, ClimgCameraMode, i);
        if (modes->len == 1 || is_same_size(mode->size, size)) {
            *chosen = *mode;
            return true;
        }
        if (is_same_shape(mode->size, size) && alike++ == 0)
            *chosen = *mode;
        g_string_append_printf(sizes, "%dx%d, ", mode->size[0], mode->size[1]);
    }
    return alike == 1 ||
           climg_invalid(error, "it is for %snot the stream's %dx%d: %s", sizes->str, size[0], size[1],
                         alike ? "set camera to the section that the stream was scaled from"
                               : "crop a side-by-side stream to one eye first");
}

static void change_pixels(ClimgCameraMode *mode, ClimgMatrix change, int width, int height)
{
    ClimgMatrix *matrices[] = {&mode->camera.matrix, &mode->camera.output, &mode->pair.partner.matrix,
                               &mode->pair.partner.output};
    for (gsize i = 0; i < G_N_ELEMENTS(matrices); i++)
        *matrices[i] = climg_matrix_product(change, *matrices[i]);
    mode->view_size[0] = MAX((int)lround((double)mode->view_size[0] * width / mode->size[0]), 1);
    mode->view_size[1] = MAX((int)lround((double)mode->view_size[1] * height / mode->size[1]), 1);
    mode->size[0] = width;
    mode->size[1] = height;
}

/* ROS's region of interest and binning, as its image_geometry applies them. A stream that still has the size
 * from before either step has not been through it. */
static void crop_and_bin(ClimgCameraMode *mode, const int size[2])
{
    if (mode->window_size[0] && !is_same_size(mode->size, size))
        change_pixels(mode, climg_matrix_scaling(1, -mode->window_origin[0], 1, -mode->window_origin[1]),
                      mode->window_size[0], mode->window_size[1]);
    const int across = MAX(mode->binning[0], 1), down = MAX(mode->binning[1], 1);
    if (!is_same_size(mode->size, size))
        change_pixels(mode, climg_matrix_scaling(1.0 / across, 0, 1.0 / down, 0),
                      MAX(mode->size[0] / across, 1), MAX(mode->size[1] / down, 1));
}

static bool has_size(const ClimgCameraMode *mode, const int size[2])
{
    return mode->size[0] &&
           (!mode->size_is_guessed || climg_camera_off_centre(&mode->camera, mode->size[0], mode->size[1]) <=
                                          climg_camera_off_centre(&mode->camera, size[0], size[1]));
}

static bool fit(const ClimgCalibration *calibration, const int size[2], double aspect, ClimgCameraMode *mode,
                GError **error)
{
    if (!choose_mode(calibration->modes, size, mode, error))
        return false;
    if (calibration->degrees > 0)
        *mode = (ClimgCameraMode){ideal_camera(mode->camera.model, calibration->degrees, size, aspect)};
    const bool is_sized = has_size(mode, size);
    if (!is_sized)
        memcpy(mode->size, size, sizeof mode->size);
    if (!mode->view_size[0])
        memcpy(mode->view_size, mode->size, sizeof mode->size);
    if (calibration->name && climg_camera_off_centre(&mode->camera, mode->size[0], mode->size[1]) > 0.5)
        return climg_invalid(error, "its principal point (%.0f, %.0f) is outside %s %dx%d%s",
                             mode->camera.matrix.m[0][2], mode->camera.matrix.m[1][2],
                             is_sized ? "its size of" : "the stream's", mode->size[0], mode->size[1],
                             is_sized ? "" : ": add the image_width and image_height that it was made at");

    crop_and_bin(mode, size);
    if (!is_same_shape(mode->size, size))
        return climg_invalid(error, "it was made at %dx%d, which is another shape than the stream's %dx%d",
                             mode->size[0], mode->size[1], size[0], size[1]);
    change_pixels(mode,
                  climg_matrix_resizing((double)size[0] / mode->size[0], (double)size[1] / mode->size[1]),
                  size[0], size[1]);
    return true;
}

bool climg_calibration_fit(const ClimgCalibration *calibration, const int size[2], double aspect,
                           ClimgCameraMode *fitted, GError **error)
{
    if (fit(calibration, size, aspect, fitted, error))
        return true;
    g_prefix_error(error, "Cannot use the calibration \"%s\": ", calibration->name);
    return false;
}

bool climg_calibration_suits(const ClimgCalibration *calibration, int width, int height, GError **reason)
{
    if (!climg_given(calibration, reason))
        return false;
    /* A file that leaves out its size is easily used at another. Numbers that were typed are meant for this
     * one. */
    const double furthest = calibration->name ? 0.15 : 0.5;
    const ClimgCameraMode *mode = &g_array_index(calibration->modes, ClimgCameraMode, 0);
    return calibration->degrees > 0 || has_size(mode, (int[]){width, height}) ||
           climg_camera_off_centre(&mode->camera, width, height) <= furthest ||
           climg_invalid(
               reason,
               "The principal point (%.0f, %.0f) is far from the middle of %dx%d, so the calibration "
               "may be for another size%s",
               mode->camera.matrix.m[0][2], mode->camera.matrix.m[1][2], width, height,
               calibration->name ? ": add image_width and image_height to its file" : "");
}
