/* For each frame, the path is planned anew from the views already shown, through the look-ahead, and on along
 * the camera's trend. Only its first step is taken. Everything is in the current frame's coordinates, so no
 * number grows with the length of the stream. */
#include "ops/temporal/camera-path.h"
#include "ops/temporal/smooth.h"
#include <math.h>

/* Angle and scale come first, since the room that they leave is for shifts. */
typedef enum {
    ANGLE,
    LOG_SCALE,
    ACROSS,
    DOWN,
    COORDINATES,
} Coordinate;

/* In units of `smoothing`. */
enum {
    FRAMES_REMEMBERED = 3,
    FRAMES_EXTRAPOLATED = 2,
};

/* Shares of the crop's margin. */
#define MARGIN_FOR_TURNS 0.7
#define MARGIN_FOR_SCALE 0.15
#define MARGIN_PLANNED 0.85 /* the rest is for shakes that are not yet known */

typedef struct {
    double complex corner;
    double crop;
} Bounds;

/* Each coordinate of the real camera, frame by frame. */
typedef struct {
    double *values[COORDINATES];
    int now, known, count;
} Poses;

void climg_camera_path_init(ClimgCameraPath *path)
{
    *path = (ClimgCameraPath){.steps = g_array_new(FALSE, FALSE, sizeof(ClimgCameraStep))};
}

void climg_camera_path_clear(ClimgCameraPath *path)
{
    g_clear_pointer(&path->steps, g_array_unref);
}

static ClimgCameraStep *step_at(const ClimgCameraPath *path, int index)
{
    return &g_array_index(path->steps, ClimgCameraStep, index);
}

void climg_camera_path_add(ClimgCameraPath *path, ClimgSimilarity to_previous)
{
    g_array_append_vals(path->steps, &(ClimgCameraStep){to_previous}, 1);
}

int climg_camera_path_waiting(const ClimgCameraPath *path)
{
    return (int)path->steps->len - path->shown;
}

void climg_camera_path_cut(ClimgCameraPath *path)
{
    step_at(path, (int)path->steps->len - 1)->starts_shot = true;
    /* If that frame has been shown, a new view would be a jump. Only the old shot's speed is dropped. */
    if (climg_camera_path_waiting(path) == 0)
        path->views[0] = path->views[1];
}

static void to_coordinates(ClimgSimilarity view, double at[COORDINATES])
{
    at[ANGLE] = carg(view.factor);
    at[LOG_SCALE] = log(cabs(view.factor));
    at[ACROSS] = creal(view.shift);
    at[DOWN] = cimag(view.shift);
}

static ClimgSimilarity from_coordinates(const double at[COORDINATES])
{
    return (ClimgSimilarity){cexp(CMPLX(at[LOG_SCALE], at[ANGLE])), CMPLX(at[ACROSS], at[DOWN])};
}

/* How far a view may be from the real camera in one coordinate, given its `offsets` in those before. */
static double room_for(Coordinate coordinate, const double offsets[COORDINATES], Bounds bounds)
{
    const double x = creal(bounds.corner), y = cimag(bounds.corner), kept = 1 - bounds.crop;
    if (coordinate == ANGLE)
        return x > 0 && y > 0 ? MARGIN_FOR_TURNS * bounds.crop / kept * fmin(x / y, y / x) : 0;
    if (coordinate == LOG_SCALE)
        return MARGIN_FOR_SCALE * bounds.crop;
    /* The view's half extent, with 1 for the cosine and the angle for the sine, which both err on the safe
     * side. */
    const double along = coordinate == ACROSS ? x : y, other = x + y - along;
    return fmax(along - kept * exp(offsets[LOG_SCALE]) * (along + other * fabs(offsets[ANGLE])), 0);
}

/* True if the view had to move. */
static bool keep_inside(double view[COORDINATES], Bounds bounds)
{
    bool moved = false;
    for (Coordinate c = 0; c < COORDINATES; c++) {
        const double room = room_for(c, view, bounds);
        moved = moved || fabs(view[c]) > room;
        view[c] = CLAMP(view[c], -room, room);
    }
    return moved;
}

/* Fills the poses from the current frame to `end`, in either direction. `first` is the step of pose 0. */
static void chain_poses(Poses *poses, const ClimgCameraPath *path, int first, int end)
{
    const int direction = end > poses->now ? 1 : -1;
    ClimgSimilarity pose = CLIMG_NO_MOTION;
    for (int i = poses->now + direction; i != end; i += direction) {
        const ClimgSimilarity step =
            direction > 0 ? step_at(path, first + i)->to_previous
                          : climg_similarity_inverse(step_at(path, first + i + 1)->to_previous);
        pose = climg_similarity_then(step, pose);
        double at[COORDINATES];
        to_coordinates(pose, at);
        at[ANGLE] = poses->values[ANGLE][i - direction] + carg(step.factor); /* which does not wrap */
        for (Coordinate c = 0; c < COORDINATES; c++)
            poses->values[c][i] = at[c];
    }
}

/* The steady view before this frame, and for it. */
static void plan(const ClimgCameraPath *path, Bounds bounds, int smoothing, double views[2][COORDINATES])
{
    int first = path->shown, end = path->shown + 1;
    while (first > 0 && !step_at(path, first)->starts_shot)
        first--;
    while (end < (int)path->steps->len && !step_at(path, end)->starts_shot)
        end++;

    /* A plan starts two frames back. Each array has room for those before its first pose. */
    Poses poses = {.now = path->shown - first, .known = end - first};
    poses.count = poses.known + FRAMES_EXTRAPOLATED * smoothing;
    const int length = poses.count + 2, planned = length - poses.now;
    g_autofree double *memory = g_new0(double, (2 * COORDINATES + 1) * length);
    double *plans[COORDINATES], *room = memory + 2 * COORDINATES * length;
    for (Coordinate c = 0; c < COORDINATES; c++) {
        poses.values[c] = memory + c * length + 2;
        plans[c] = memory + (COORDINATES + c) * length;
    }
    chain_poses(&poses, path, first, -1);
    chain_poses(&poses, path, first, poses.known);

    /* A swing with a period of 3.6 x `smoothing` frames is halved. Faster ones fall with the fourth power. */
    const double stiffness = pow(smoothing / 1.75, 4);
    for (Coordinate c = 0; c < COORDINATES; c++) {
        climg_extrapolate(poses.values[c], poses.known, poses.count, stiffness);
        for (int i = 2; i < planned; i++) {
            double offsets[COORDINATES] = {0};
            for (Coordinate earlier = 0; earlier < c; earlier++)
                offsets[earlier] = plans[earlier][i] - poses.values[earlier][poses.now + i - 2];
            room[i] = MARGIN_PLANNED * room_for(c, offsets, bounds);
        }
        plans[c][0] = views[0][c];
        plans[c][1] = views[1][c];
        climg_follow(poses.values[c] + poses.now - 2, room, planned, stiffness, !path->has_views, plans[c]);
        views[0][c] = plans[c][1];
        views[1][c] = plans[c][2];
    }
}

ClimgSimilarity climg_camera_path_next(ClimgCameraPath *path, double complex corner,
                                       const ClimgStabilizeParams *params)
{
    const ClimgCameraStep *step = step_at(path, path->shown);
    const Bounds bounds = {corner, params->crop};
    double views[2][COORDINATES] = {0}, view[COORDINATES];
    path->has_views = path->has_views && !step->starts_shot;
    for (int i = 0; path->has_views && i < 2; i++)
        to_coordinates(climg_similarity_then(path->views[i], climg_similarity_inverse(step->to_previous)),
                       views[i]);
    if (!params->tripod)
        plan(path, bounds, params->smoothing, views);

    for (Coordinate c = 0; c < COORDINATES; c++)
        view[c] = views[1][c];
    const bool is_pushed = keep_inside(view, bounds);
    path->frames_off_tripod = is_pushed ? MIN(path->frames_off_tripod, params->smoothing) + 1 : 0;
    for (Coordinate c = 0; c < COORDINATES; c++) {
        /* A push from the frame's edge moves the path without adding speed. A tripod returns after a knock,
         * and moves only with a camera that stays away. */
        if (!params->tripod)
            views[0][c] += view[c] - views[1][c];
        if (!params->tripod || path->frames_off_tripod > params->smoothing)
            views[1][c] = view[c];
    }
    path->views[0] = from_coordinates(views[params->tripod ? 1 : 0]);
    path->views[1] = from_coordinates(views[1]);
    path->has_views = true;

    path->shown++;
    const int forgotten = MAX(path->shown - FRAMES_REMEMBERED * params->smoothing, 0);
    g_array_remove_range(path->steps, 0, forgotten);
    path->shown -= forgotten;
    return from_coordinates(view);
}
