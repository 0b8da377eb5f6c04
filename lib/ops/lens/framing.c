#include "ops/lens/framing.h"
#include "frame/lens-points.h"
#include "math/rotation.h"

/* A plane or a cylinder cannot hold a fisheye's whole picture, so what lies further from the axis is left
 * out. */
#define WIDEST_ON_A_PLANE (80 * G_PI / 180)

static bool to_unit_view(const ClimgLensPoints *points, double point[2])
{
    const bool holds_poles = points->projection == CLIMG_PROJECTION_SPHERICAL;
    return climg_lens_nearest_point_to_output(points, holds_poles ? G_PI / 2 : WIDEST_ON_A_PLANE, point);
}

/* OpenCV centres a rectified pair on corners that it undistorts by five rounds of fixed-point iteration.
 * These have not converged for a wide lens, so the same five are needed to line up with its maps. */
static void to_unit_view_as_opencv(const ClimgLensPoints *points, double point[2])
{
    climg_matrix_project(points->from_picture, point);
    const double *k = points->lens.k;
    double x = point[0], y = point[1];
    for (int round = 0; round < 5; round++) {
        const double s = x * x + y * y, gain = climg_lens_gain(&points->lens, s);
        if (gain < 0) {
            x = point[0];
            y = point[1];
            break;
        }
        const double common = 2 * k[LENS_P2] * x + 2 * k[LENS_P1] * y;
        x = (point[0] - x * common - s * (k[LENS_P2] + k[LENS_S1] + s * k[LENS_S2])) / gain;
        y = (point[1] - y * common - s * (k[LENS_P1] + k[LENS_S3] + s * k[LENS_S4])) / gain;
    }
    point[0] = x;
    point[1] = y;
    climg_matrix_project(points->to_view, point);
}

/* Adds a quarter of each corner's place in the unit view. */
static void add_mean_corner(const ClimgCamera *camera, const int size[2], double sum[2])
{
    const ClimgLensView view = climg_camera_unit_view(camera, CLIMG_PROJECTION_PLANE);
    const ClimgLensPoints points = climg_lens_points(&view);
    for (int corner = 0; corner < 4; corner++) {
        double point[2] = {corner & 1 ? size[0] - 1 : 0, corner & 2 ? size[1] - 1 : 0};
        to_unit_view_as_opencv(&points, point);
        sum[0] += point[0] / 4;
        sum[1] += point[1] / 4;
    }
}

/* Bouguet's method: each camera turns half way to the other, and then both turn to lay the baseline along the
 * nearer of x and y. */
void climg_rectify_pair(ClimgCameraMode *mode)
{
    ClimgStereoPair *pair = &mode->pair;
    double turn[3], baseline[3];
    climg_rotation_to_vector(pair->rotation, turn);
    climg_matrix_apply(climg_rotation_from_vector(turn, -0.5), pair->translation, baseline);

    const int along = fabs(baseline[0]) > fabs(baseline[1]) ? 0 : 1, across = !along;
    const double sign = (baseline[along] > 0) == (along == 0) ? 1 : -1;
    double normal[3] = {0, 0, -sign * baseline[across]};
    normal[across] = sign * baseline[2];
    const double off_line = climg_vector_length(normal);
    const ClimgMatrix align = climg_rotation_from_vector(
        normal, off_line > 0 ? atan2(off_line, fabs(baseline[along])) / off_line : 0);

    ClimgCamera *cameras[2] = {&mode->camera, &pair->partner};
    double focal = 0, middle[2] = {0};
    for (int i = 0; i < 2; i++) {
        const bool is_first = i == pair->partner_is_first;
        cameras[i]->rotation =
            climg_matrix_product(align, climg_rotation_from_vector(turn, is_first ? 0.5 : -0.5));
        focal += cameras[i]->output.m[across][across] / 2;
        if (cameras[i]->model == CLIMG_LENS_PINHOLE) /* a wider lens may see nothing in its corners */
            add_mean_corner(cameras[i], mode->size, middle);
    }
    mode->camera.output = pair->partner.output =
        climg_matrix_scaling(focal, (mode->size[0] - 1 - focal * middle[0]) / 2, focal,
                             (mode->size[1] - 1 - focal * middle[1]) / 2);
    pair->state = CLIMG_PAIR_RECTIFIED;
}

/* In the unit view: [0] is the largest box within the picture's outline, and [1] the smallest round it. */
typedef struct {
    double low[2][2], high[2][2];
} Boxes;

static bool find_boxes(const ClimgCamera *camera, const int size[2], ClimgProjection projection, Boxes *boxes)
{
    const ClimgLensView view = climg_camera_unit_view(camera, projection);
    const ClimgLensPoints points = climg_lens_points(&view);
    const int steps = 32;
    *boxes = (Boxes){{{-INFINITY, -INFINITY}, {INFINITY, INFINITY}},
                     {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    for (int edge = 0; edge < 4; edge++)
        for (int step = 0; step <= steps; step++) {
            const int axis = edge % 2, is_far = edge / 2;
            double point[2];
            point[axis] = is_far * (size[axis] - 1);
            point[!axis] = (size[!axis] - 1.0) * step / steps;
            if (!to_unit_view(&points, point))
                continue;
            if (is_far)
                boxes->high[0][axis] = fmin(boxes->high[0][axis], point[axis]);
            else
                boxes->low[0][axis] = fmax(boxes->low[0][axis], point[axis]);
            for (int i = 0; i < 2; i++) {
                boxes->low[1][i] = fmin(boxes->low[1][i], point[i]);
                boxes->high[1][i] = fmax(boxes->high[1][i], point[i]);
            }
        }
    const double width = boxes->high[0][0] - boxes->low[0][0], height = boxes->high[0][1] - boxes->low[0][1];
    return isfinite(width + height) && width > 0 && height > 0;
}

/* Each axis is stretched to fill the view. */
static ClimgMatrix frame_one(const Boxes *boxes, const int view_size[2], double alpha)
{
    ClimgMatrix output = climg_matrix_scaling(0, 0, 0, 0);
    for (int box = 0; box < 2; box++)
        for (int axis = 0; axis < 2; axis++) {
            const double focal = (view_size[axis] - 1) / (boxes->high[box][axis] - boxes->low[box][axis]);
            const double weight = box ? alpha : 1 - alpha;
            output.m[axis][axis] += weight * focal;
            output.m[axis][2] -= weight * focal * boxes->low[box][axis];
        }
    return output;
}

/* Both cameras zoom alike about their principal points, so that their rows still agree. */
static double zoom_of_pair(const ClimgCameraMode *mode, const Boxes boxes[2], double alpha)
{
    double to_fill = 0, to_fit = INFINITY;
    for (int i = 0; i < 2; i++)
        for (int axis = 0; axis < 2; axis++) {
            const double *row = (i ? &mode->pair.partner : &mode->camera)->output.m[axis];
            const double first = -row[2] / row[axis], last = (mode->view_size[axis] - 1 - row[2]) / row[axis];
            to_fill = fmax(to_fill, fmax(first / boxes[i].low[0][axis], last / boxes[i].high[0][axis]));
            to_fit = fmin(to_fit, fmin(first / boxes[i].low[1][axis], last / boxes[i].high[1][axis]));
        }
    return to_fill * (1 - alpha) + to_fit * alpha;
}

bool climg_frame_by_alpha(const ClimgCameraMode *mode, ClimgProjection projection, double alpha,
                          ClimgMatrix *output)
{
    Boxes boxes[2];
    if (!find_boxes(&mode->camera, mode->size, projection, &boxes[0]))
        return false;
    if (mode->pair.state == CLIMG_PAIR_NONE) {
        *output = frame_one(&boxes[0], mode->view_size, alpha);
        return true;
    }
    if (!find_boxes(&mode->pair.partner, mode->size, projection, &boxes[1]))
        return false;
    const double zoom = zoom_of_pair(mode, boxes, alpha);
    *output = climg_matrix_product(mode->camera.output, climg_matrix_scaling(zoom, 0, zoom, 0));
    return zoom > 0;
}
