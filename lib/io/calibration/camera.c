#include "io/calibration/camera.h"
#include "math/rotation.h"

static bool is_camera_matrix(ClimgMatrix k)
{
    const double slack = 1e-6;
    return k.m[0][0] > 0 && k.m[1][1] > 0 &&
           fabs(k.m[1][0]) + fabs(k.m[2][0]) + fabs(k.m[2][1]) + fabs(k.m[2][2] - 1) < slack;
}

bool climg_camera_init(ClimgCamera *camera, ClimgMatrix matrix, const char *name, GError **error)
{
    *camera = (ClimgCamera){.matrix = matrix, .rotation = climg_matrix_scaling(1, 0, 1, 0), .output = matrix};
    return is_camera_matrix(matrix) ||
           climg_invalid(error, "%s is not of the form fx 0 cx, 0 fy cy, 0 0 1, with fx and fy above 0",
                         name);
}

static bool check_count(ClimgLensModel model, int count, const char *name, GError **error)
{
    if (model == CLIMG_LENS_UNIFIED)
        return count == 1 || count >= 5 ||
               climg_invalid(error, "the unified model needs xi, or xi k1 k2 p1 p2, in %s", name);
    if (climg_lens_is_spherical(model))
        return count >= 2 ||
               climg_invalid(error, "the %s model needs %s in %s", climg_lens_model_name(model),
                             model == CLIMG_LENS_EUCM ? "alpha and beta" : "xi and alpha", name);
    if (count == 4 && model == CLIMG_LENS_AUTO)
        return climg_invalid(
            error,
            "the 4 coefficients of %s could be of either lens model: set model=pinhole or model=fisheye",
            name);
    return count == 0 || count == 4 || count == 5 || count == 8 || count == 12 || count == 14 ||
           climg_invalid(error, "%s needs 4, 5, 8, 12 or 14 numbers, not %d", name, count);
}

bool climg_camera_set_lens(ClimgCamera *camera, ClimgLensModel model, const double *coefficients, int count,
                           const char *name, GError **error)
{
    if (!check_count(model, count, name, error))
        return false;
    camera->model = model == CLIMG_LENS_AUTO ? CLIMG_LENS_PINHOLE : model;
    const int room = climg_lens_coefficient_count(camera->model);
    for (int i = 0; i < count; i++) {
        if (i < room)
            camera->distortion[i] = coefficients[i];
        else if (coefficients[i] != 0)
            return climg_invalid(error,
                                 "the %s model has %d distortion coefficients, but number %d of %s is not 0",
                                 climg_lens_model_name(camera->model), room, i + 1, name);
    }

    const ClimgLens lens = climg_lens(camera->model, camera->distortion);
    if (climg_lens_fault(&lens))
        return climg_invalid(error, "in %s, %s", name, climg_lens_fault(&lens));
    /* As with the other models, the view starts with the magnification that the picture has at its centre. */
    if (climg_lens_is_spherical(camera->model)) {
        const double(*k)[3] = camera->matrix.m;
        camera->output =
            climg_matrix_scaling(k[0][0] / (1 + lens.xi), k[0][2], k[1][1] / (1 + lens.xi), k[1][2]);
    }
    return true;
}

bool climg_camera_offer_rotation(ClimgCamera *camera, ClimgMatrix rotation)
{
    const double slack = 0.05; /* some files give only two decimals */
    if (!climg_is_rotation(rotation, slack))
        return false;
    camera->rotation = rotation;
    return true;
}

bool climg_camera_offer_projection(ClimgCamera *camera, ClimgMatrix projection)
{
    const double furthest_zoom = 20;
    bool is_sane = is_camera_matrix(projection);
    for (int axis = 0; axis < 2; axis++) {
        const double zoom = projection.m[axis][axis] / camera->matrix.m[axis][axis];
        is_sane = is_sane && zoom < furthest_zoom && zoom > 1 / furthest_zoom;
    }
    if (is_sane)
        camera->output = projection;
    return is_sane;
}
