#include "frame/lens-points.h"
#include "ops/lens/view.h"

#define OFF_THE_VERY_AXIS 1e-30

ClimgLensPoints climg_lens_points(const ClimgLensView *view)
{
    const double *k = view->camera_matrix;
    ClimgLensPoints points = {
        climg_lens(view->model, view->distortion),
        view->projection,
        .to_output = climg_matrix_from_rows(view->output_matrix, 3),
        .to_view = climg_matrix_from_rows(view->rotation, 3),
        .to_picture =
            climg_matrix_product(climg_matrix_scaling(k[0], k[2], k[4], k[5]), climg_lens_sensor(view)),
    };
    points.reach = climg_lens_reach(&points.lens);
    climg_matrix_invert(points.to_output, &points.from_output);
    climg_matrix_invert(points.to_view, &points.to_camera);
    climg_matrix_invert(points.to_picture, &points.from_picture);
    return points;
}

static void distort(const ClimgLens *lens, double ideal_x, double ideal_y, double distorted[2])
{
    const double ideal = sqrt(ideal_x * ideal_x + ideal_y * ideal_y + OFF_THE_VERY_AXIS);
    const double scale = climg_lens_project(lens, ideal) / ideal, x = ideal_x * scale, y = ideal_y * scale;
    const double *k = lens->k, s = x * x + y * y;
    double gain = climg_lens_gain(lens, s), shift[2] = {0};
    if (lens->model != CLIMG_LENS_FISHEYE) {
        gain += 2 * k[LENS_P2] * x + 2 * k[LENS_P1] * y;
        shift[0] = k[LENS_P2] + k[LENS_S1] + s * k[LENS_S2];
        shift[1] = k[LENS_P1] + k[LENS_S3] + s * k[LENS_S4];
    }
    distorted[0] = x * gain + s * shift[0];
    distorted[1] = y * gain + s * shift[1];
}

/* Newton's method from the axis. No step goes more than half the way to where the lens turns back. */
static bool undistort(const ClimgLensPoints *points, const double distorted[2], double ideal[2])
{
    const double nudge = 1e-7, close_enough = 1e-9;
    const double reach = points->lens.model == CLIMG_LENS_PINHOLE ? points->reach : fmin(points->reach, G_PI);
    ideal[0] = ideal[1] = 0;
    for (int round = 0; round < 30; round++) {
        double here[2], right[2], below[2], step[3];
        distort(&points->lens, ideal[0], ideal[1], here);
        if (hypot(distorted[0] - here[0], distorted[1] - here[1]) < close_enough)
            return true;
        distort(&points->lens, ideal[0] + nudge, ideal[1], right);
        distort(&points->lens, ideal[0], ideal[1] + nudge, below);
        const ClimgMatrix tangent = {{{right[0] - here[0], below[0] - here[0], here[0]},
                                      {right[1] - here[1], below[1] - here[1], here[1]},
                                      {0, 0, 1}}};
        ClimgMatrix to_nudges;
        climg_matrix_invert(tangent, &to_nudges);
        climg_matrix_apply(to_nudges, (double[]){distorted[0], distorted[1], 1}, step);
        const bool is_outward = step[0] * ideal[0] + step[1] * ideal[1] >= 0;
        const double radius = hypot(ideal[0], ideal[1]), room = (is_outward ? reach - radius : radius) / 2;
        for (int axis = 0; axis < 2; axis++)
            ideal[axis] += step[axis] * fmin(nudge, room / hypot(step[0], step[1]));
    }
    return false;
}

static void place_to_ray(ClimgProjection projection, const double place[2], double ray[3])
{
    const double u = place[0], v = place[1];
    const double rays[][3] = {
        [CLIMG_PROJECTION_PLANE] = {u, v, 1},
        [CLIMG_PROJECTION_CYLINDRICAL] = {sin(u), v, cos(u)},
        [CLIMG_PROJECTION_SPHERICAL] = {sin(u) * cos(v), sin(v), cos(u) * cos(v)},
    };
    memcpy(ray, rays[projection], sizeof *rays);
}

static bool ray_to_place(ClimgProjection projection, const double ray[3], double place[2])
{
    const double longitude = atan2(ray[0], ray[2]), level = hypot(ray[0], ray[2]);
    const double places[][2] = {
        [CLIMG_PROJECTION_PLANE] = {ray[0] / ray[2], ray[1] / ray[2]},
        [CLIMG_PROJECTION_CYLINDRICAL] = {longitude, ray[1] / level},
        [CLIMG_PROJECTION_SPHERICAL] = {longitude, atan2(ray[1], level)},
    };
    memcpy(place, places[projection], sizeof *places);
    return projection != CLIMG_PROJECTION_PLANE || ray[2] > 0;
}

static bool ray_to_picture(const ClimgLensPoints *points, const double ray[3], double point[2])
{
    if (points->lens.model == CLIMG_LENS_EQUIRECTANGULAR)
        return ray_to_place(CLIMG_PROJECTION_SPHERICAL, ray, point) &&
               climg_matrix_project(points->to_picture, point);
    const double off_axis = fmax(hypot(ray[0], ray[1]), OFF_THE_VERY_AXIS);
    const double radius =
        points->lens.model == CLIMG_LENS_PINHOLE ? off_axis / ray[2] : atan2(off_axis, ray[2]);
    distort(&points->lens, ray[0] / off_axis * radius, ray[1] / off_axis * radius, point);
    return radius > 0 && radius < points->reach && climg_matrix_project(points->to_picture, point);
}

bool climg_lens_point_to_input(const ClimgLensPoints *points, double point[2])
{
    double seen[3], ray[3];
    if (!climg_matrix_project(points->from_output, point))
        return false;
    place_to_ray(points->projection, point, seen);
    climg_matrix_apply(points->to_camera, seen, ray);
    return ray_to_picture(points, ray, point);
}

static bool ray_to_output(const ClimgLensPoints *points, const double ray[3], double point[2])
{
    double seen[3];
    climg_matrix_apply(points->to_view, ray, seen);
    return ray_to_place(points->projection, seen, point) && climg_matrix_project(points->to_output, point);
}

static bool ideal_to_output(const ClimgLensPoints *points, const double ideal[2], double point[2])
{
    const double radius = fmax(hypot(ideal[0], ideal[1]), OFF_THE_VERY_AXIS);
    const double angle = points->lens.model == CLIMG_LENS_PINHOLE ? atan(radius) : radius;
    const double gain = sin(angle) / radius;
    return ray_to_output(points, (double[]){ideal[0] * gain, ideal[1] * gain, cos(angle)}, point);
}

bool climg_lens_point_to_output(const ClimgLensPoints *points, double point[2])
{
    double ideal[2], ray[3];
    if (!climg_matrix_project(points->from_picture, point))
        return false;
    if (points->lens.model != CLIMG_LENS_EQUIRECTANGULAR)
        return undistort(points, point, ideal) && ideal_to_output(points, ideal, point);
    place_to_ray(CLIMG_PROJECTION_SPHERICAL, point, ray);
    return ray_to_output(points, ray, point);
}

bool climg_lens_nearest_point_to_output(const ClimgLensPoints *points, double widest, double point[2])
{
    const double short_of_the_turn = 0.995;
    const double limit = fmin(points->reach * short_of_the_turn,
                              points->lens.model == CLIMG_LENS_PINHOLE ? tan(widest) : widest);
    double ideal[2];
    if (!climg_matrix_project(points->from_picture, point))
        return false;
    if (!undistort(points, point, ideal) || hypot(ideal[0], ideal[1]) > limit)
        for (int axis = 0; axis < 2; axis++)
            ideal[axis] = point[axis] * limit / hypot(point[0], point[1]);
    return ideal_to_output(points, ideal, point);
}

bool climg_lens_move_points(const ClimgLensView *given, ClimgMatrixDirection direction, double *points,
                            int count, GError **error)
{
    ClimgLensView view = CLIMG_LENS_VIEW_INIT;
    ClimgMatrix unused;
    if (!climg_given(points, error) || !climg_take_params(&view, given, error) ||
        !climg_check_lens_view(&view, &unused, &unused, error) ||
        !climg_check_enum((int)direction, CLIMG_MAPS_OUTPUT_TO_INPUT, "direction", error) ||
        !climg_check_range(count, 0, G_MAXINT, "count", error))
        return false;

    const ClimgLensPoints lens = climg_lens_points(&view);
    for (double *point = points; count-- > 0; point += 2)
        if (!(direction == CLIMG_MAPS_INPUT_TO_OUTPUT ? climg_lens_point_to_output(&lens, point)
                                                      : climg_lens_point_to_input(&lens, point)))
            point[0] = point[1] = NAN;
    return true;
}
