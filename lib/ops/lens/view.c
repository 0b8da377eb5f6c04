#include "ops/lens/view.h"
#include "math/lens.h"
#include <float.h>

static int coefficients_in_use(const ClimgLensView *view)
{
    int count = LENS_COEFFICIENTS;
    while (count > 0 && view->distortion[count - 1] == 0)
        count--;
    return count;
}

static LensTerms needed_terms(const ClimgLensView *view)
{
    const int count = coefficients_in_use(view);
    return view->model == CLIMG_LENS_FISHEYE           ? TERMS_FISHEYE
           : view->model == CLIMG_LENS_EQUIRECTANGULAR ? TERMS_EQUIRECTANGULAR
           : climg_lens_is_spherical(view->model)      ? TERMS_SPHERICAL
           : count > LENS_TAU_X                        ? TERMS_TILTED
           : count > LENS_K4                           ? TERMS_RATIONAL
           : count > 0                                 ? TERMS_BROWN
                                                       : TERMS_NONE;
}

/* A homogeneous matrix may have any scale, but floats have little range. The last entry becomes a power of
 * two, so that an affine transform's division is exact. */
static void store_homogeneous(LensMatrix *to, ClimgMatrix matrix)
{
    double largest = 0;
    for (int i = 0; i < 9; i++)
        largest = MAX(largest, fabs(matrix.m[i / 3][i % 3]));
    const double last = MAX(fabs(matrix.m[2][2]), largest * DBL_EPSILON);
    const double unit = ldexp(last, ilogb(largest / last));
    for (int i = 0; i < 9; i++)
        to->m[i / 3][i % 3] = (float)(matrix.m[i / 3][i % 3] / unit);
}

bool climg_invert_named(const double numbers[9], const char *name, ClimgMatrix *inverse, GError **error)
{
    return climg_check_finite(numbers, 9, name, error) &&
           (climg_matrix_invert(climg_matrix_from_rows(numbers, 3), inverse) ||
            climg_invalid(error, "%s is singular", name));
}

bool climg_check_lens_view(const ClimgLensView *view, ClimgMatrix *to_view, ClimgMatrix *to_camera,
                           GError **error)
{
    if (!climg_check_enum((int)view->model, CLIMG_LENS_DOUBLE_SPHERE, "model", error) ||
        !climg_check_finite(view->camera_matrix, 9, "camera_matrix", error) ||
        !climg_check_finite(view->distortion, LENS_COEFFICIENTS, "distortion", error))
        return false;
    if (view->camera_matrix[0] == 0 || view->camera_matrix[4] == 0)
        return climg_invalid(error, "camera_matrix has a focal length of 0");
    const int count = climg_lens_coefficient_count(view->model);
    if (coefficients_in_use(view) > count)
        return climg_invalid(error, "distortion has more than the %d coefficients of the %s model", count,
                             climg_lens_model_name(view->model));
    const ClimgLens lens = climg_lens(view->model, view->distortion);
    if (climg_lens_fault(&lens))
        return climg_invalid(error, "In distortion, %s", climg_lens_fault(&lens));
    return climg_check_enum((int)view->projection, CLIMG_PROJECTION_SPHERICAL, "projection", error) &&
           climg_invert_named(view->output_matrix, "output_matrix", to_view, error) &&
           climg_invert_named(view->rotation, "rotation", to_camera, error);
}

static void describe_lens(ClimgLensArg *arg, const ClimgLensView *view)
{
    const ClimgLens lens = climg_lens(view->model, view->distortion);
    const double *k = lens.k, *camera = view->camera_matrix, reach = climg_lens_reach(&lens);
    const bool fisheye = view->model == CLIMG_LENS_FISHEYE;
    *arg = (ClimgLensArg){.radial = {k[0], k[1], fisheye ? k[2] : k[LENS_K3]},
                          .fourth = k[3],
                          .denominator = {k[LENS_K4], k[LENS_K5], k[LENS_K6]},
                          .tangential = {k[LENS_P1], k[LENS_P2]},
                          .prism = {k[LENS_S1], k[LENS_S2], k[LENS_S3], k[LENS_S4]},
                          .xi = lens.xi,
                          .alpha = lens.alpha,
                          .beta = lens.beta,
                          .focal = {camera[0], camera[4]},
                          .centre = {camera[2], camera[5]},
                          .reach_squared =
                              climg_lens_is_spherical(view->model) ? INFINITY : (float)(reach * reach),
                          .reach_cosine = (float)cos(fmin(reach, G_PI)),
                          .unseen = NAN,
                          .terms = needed_terms(view)};
    store_homogeneous(&arg->sensor, climg_lens_sensor(view));
}

/* With no distortion between them the matrices are one, which keeps the identity and whole shifts exact. */
static ClimgMatrix take_in_camera_matrix(ClimgLensArg *arg, const double k[9], ClimgMatrix to_camera)
{
    arg->focal[0] = arg->focal[1] = 1;
    arg->centre[0] = arg->centre[1] = 0;
    return climg_matrix_product(climg_matrix_scaling(k[0], k[2], k[4], k[5]), to_camera);
}

bool climg_lens_arg(ClimgLensArg *arg, const ClimgLensView *view, const ClimgImage *output, GError **error)
{
    ClimgMatrix to_view, to_camera;
    if (!climg_check_lens_view(view, &to_view, &to_camera, error))
        return false;

    describe_lens(arg, view);
    arg->projection = view->projection;
    arg->origin[0] = output->width / 2;
    arg->origin[1] = output->height / 2;
    to_view = climg_matrix_product(to_view, climg_matrix_scaling(1, arg->origin[0], 1, arg->origin[1]));
    if (view->projection == CLIMG_PROJECTION_PLANE)
        to_camera = climg_matrix_product(to_camera, to_view);
    else
        to_view = climg_matrix_product(climg_matrix_scaling(1 / G_PI, 0, 1 / G_PI, 0), to_view);
    if (arg->terms == TERMS_NONE)
        to_camera = take_in_camera_matrix(arg, view->camera_matrix, to_camera);
    store_homogeneous(&arg->to_view, to_view);
    store_homogeneous(&arg->to_camera, to_camera);
    return true;
}
