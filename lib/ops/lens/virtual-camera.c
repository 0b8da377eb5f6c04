/* From a calibration and the controls of a pan-tilt-zoom camera to a ClimgLensView. */
#include "math/homography.h"
#include "ops/lens/calibration.h"
#include "ops/lens/framing.h"
#include "ops/lens/view.h"

/* What a plane shows of 360-degree video when nothing else is said. */
#define USUAL_FOV 90

static bool is_set(const double matrix[9])
{
    for (int i = 0; i < 9; i++)
        if (matrix[i] != 0)
            return true;
    return false;
}

static bool check_params(const ClimgViewParams *p, GError **error)
{
    for (int axis = 0; axis < 2; axis++)
        if (!climg_check_range(p->input_size[axis], 1, CLIMG_MAX_SIDE, "input_size", error) ||
            !climg_check_range(p->output_size[axis], 1, CLIMG_MAX_SIDE, "output_size", error))
            return false;
    if (!climg_check_range(p->input_aspect, 1e-10, 1e10, "input_aspect", error) ||
        !climg_check_range(p->output_aspect, 1e-10, 1e10, "output_aspect", error) ||
        !climg_check_enum((int)p->projection, CLIMG_PROJECTION_SPHERICAL, "projection", error) ||
        !climg_check_enum((int)p->mount, CLIMG_MOUNT_FLOOR, "mount", error) ||
        !climg_check_finite((double[]){p->yaw, p->pitch, p->roll}, 3, "yaw, pitch or roll", error) ||
        !climg_check_range(p->zoom, 1e-6, 1e6, "zoom", error) ||
        !climg_check_range(p->fov, 0, 360, "fov", error) ||
        !climg_check_range(p->alpha, -1, 1, "alpha", error))
        return false;
    if (p->fov >= 180 && p->projection == CLIMG_PROJECTION_PLANE)
        return climg_invalid(
            error, "fov must be below 180 on a plane: choose the cylindrical or spherical projection");
    return !is_set(p->output_matrix) || (p->fov == 0 && p->alpha < 0) ||
           climg_invalid(error, "%s does not go with an output matrix", p->fov > 0 ? "fov" : "alpha");
}

/* Into the axes of a view that has turned about `axis`: x is right, y is down and z is ahead. */
static ClimgMatrix turned(ClimgMatrix rotation, int axis, double degrees)
{
    const double radians = fmod(degrees, 360) * G_PI / 180;
    const int from = (axis + 1) % 3, to = (axis + 2) % 3;
    ClimgMatrix turn = climg_matrix_scaling(1, 0, 1, 0);
    turn.m[from][from] = turn.m[to][to] = cos(radians);
    turn.m[from][to] = sin(radians);
    turn.m[to][from] = -sin(radians);
    return climg_matrix_product(turn, rotation);
}

/* Tilting a panorama would bend its horizon into a wave, so a mounted one slides up or down instead. */
static bool slides(const ClimgViewParams *p)
{
    return p->mount != CLIMG_MOUNT_WALL && p->projection != CLIMG_PROJECTION_PLANE;
}

static ClimgMatrix slid(ClimgMatrix output, const ClimgViewParams *p)
{
    const double steepest = p->projection == CLIMG_PROJECTION_SPHERICAL ? 90 : 89;
    const double pitch = slides(p) ? CLAMP(p->pitch, -steepest, steepest) * G_PI / 180 : 0;
    return climg_matrix_product(
        output,
        climg_matrix_scaling(1, 0, 1, p->projection == CLIMG_PROJECTION_SPHERICAL ? pitch : tan(pitch)));
}

static ClimgMatrix aim(ClimgMatrix rectification, const ClimgViewParams *p)
{
    static const double pitch_to_horizon[] = {
        [CLIMG_MOUNT_WALL] = 0, [CLIMG_MOUNT_CEILING] = 90, [CLIMG_MOUNT_FLOOR] = -90};
    const ClimgMatrix level = turned(rectification, 0, pitch_to_horizon[p->mount]);
    return turned(turned(turned(level, 1, p->yaw), 0, slides(p) ? 0 : p->pitch), 2, p->roll);
}

static ClimgMatrix centred_view(double degrees, const ClimgViewParams *p)
{
    const double half = degrees * G_PI / 360;
    const double focal =
        p->output_size[0] / 2.0 / (p->projection == CLIMG_PROJECTION_PLANE ? tan(half) : half);
    return climg_matrix_scaling(focal, (p->output_size[0] - 1) / 2.0, focal * p->output_aspect,
                                (p->output_size[1] - 1) / 2.0);
}

/* Scales a view to the output without stretching it. It keeps its width, unless alpha says to fill the output
 * (0) or to fit within it (1). */
static ClimgMatrix scale_to_output(const int view[2], const ClimgViewParams *p, double alpha)
{
    const int *output = p->output_size;
    const double squeeze = p->output_aspect / p->input_aspect;
    const double by_width = (double)output[0] / view[0], by_height = (double)output[1] / view[1] / squeeze;
    const bool differs_by_rounding = fabs(by_width - by_height) * squeeze * view[1] <= 1;
    if (differs_by_rounding)
        return climg_matrix_resizing(by_width, by_height * squeeze);

    const double across =
        alpha < 0 ? by_width : fmax(by_width, by_height) * (1 - alpha) + fmin(by_width, by_height) * alpha;
    const double down = across * squeeze;
    return climg_matrix_scaling(across, (output[0] - 1 - across * (view[0] - 1)) / 2, down,
                                (output[1] - 1 - down * (view[1] - 1)) / 2);
}

/* The view's camera matrix, before any homography. */
static bool choose_output(const ClimgCameraMode *mode, const ClimgViewParams *p, ClimgMatrix *output,
                          GError **error)
{
    const bool sees_all = mode->camera.model == CLIMG_LENS_EQUIRECTANGULAR;
    const double alpha = p->alpha < 0 && mode->pair.crops ? 0 : p->alpha;
    if (p->fov > 0) {
        *output = centred_view(p->fov, p);
        return true;
    }
    if (is_set(p->output_matrix)) {
        *output = climg_matrix_from_rows(p->output_matrix, 3);
    } else if (sees_all && p->projection == CLIMG_PROJECTION_PLANE) {
        *output = centred_view(USUAL_FOV, p);
    } else {
        *output = mode->camera.output;
        if (alpha >= 0 && !sees_all && !climg_frame_by_alpha(mode, p->projection, alpha, output))
            return climg_invalid(error, "alpha finds no part of the picture in the view");
        if (!is_set(p->homography))
            *output = climg_matrix_product(scale_to_output(mode->view_size, p, p->alpha), *output);
    }
    *output = climg_matrix_product(*output, climg_matrix_scaling(p->zoom, 0, p->zoom, 0));
    return true;
}

static bool apply_homography(const ClimgViewParams *p, ClimgMatrix *output, GError **error)
{
    ClimgMatrix back, onward;
    if (!is_set(p->homography))
        return true;
    if (!climg_invert_named(p->homography, "homography", &back, error))
        return false;
    climg_matrix_invert(climg_homography_facing(back, p->output_size[0], p->output_size[1]), &onward);
    *output = climg_matrix_product(onward, *output);
    return true;
}

bool climg_calibration_view(const ClimgCalibration *calibration, ClimgLensView *view,
                            const ClimgViewParams *given, GError **error)
{
    ClimgViewParams params = CLIMG_VIEW_PARAMS_INIT;
    if (!climg_given(calibration, error) || !climg_given(view, error) ||
        !climg_take_params(&params, given, error))
        return false;
    if (params.output_size[0] == 0 && params.output_size[1] == 0)
        memcpy(params.output_size, params.input_size, sizeof params.output_size);

    ClimgCameraMode mode;
    ClimgMatrix output, unused;
    if (!check_params(&params, error) ||
        !climg_calibration_fit(calibration, params.input_size, params.input_aspect, &mode, error))
        return false;
    if (mode.pair.state == CLIMG_PAIR_POSED)
        climg_rectify_pair(&mode);
    if (!choose_output(&mode, &params, &output, error) || !apply_homography(&params, &output, error))
        return false;

    *view = climg_camera_unit_view(&mode.camera, params.projection);
    memcpy(view->rotation, aim(mode.camera.rotation, &params).m, sizeof view->rotation);
    memcpy(view->output_matrix, slid(output, &params).m, sizeof view->output_matrix);
    return climg_check_lens_view(view, &unused, &unused, error);
}
