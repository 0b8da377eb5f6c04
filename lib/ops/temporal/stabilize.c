/* Each frame is tracked into the one before it, and the result is read a frame or two later. Two other frames
 * may serve as references: the last sharp one, to bridge flat, dark or blurred ones, and on a tripod a key
 * frame, so that small errors do not add up. */
#include "frame/layout.h"
#include "ops/temporal/camera-motion.h"
#include "ops/temporal/camera-path.h"

enum {
    FRAMES_IN_FLIGHT = 2, /* of a look-ahead, whose tracks are not waited for */
    LONGEST_BRIDGE = 30,  /* frames */
};

#define BLUNT 0.4        /* of the last sharp frame's sharpness */
#define SPEED_MEMORY 0.9 /* the share of the camera's mean speed that a frame keeps */

/* A frame whose tracks are on their way. */
typedef struct {
    ClimgLandmarks *landmarks, *key;
    ClimgImage to_previous, to_key;
} Pending;

typedef struct {
    ClimgLandmarks *landmarks;
    ClimgSimilarity from_latest; /* from the last frame on the path */
} Reference;

struct ClimgStabilizer {
    ClimgLandmarks *newest;
    GQueue pending;
    Reference sharp, key;
    int frames_since_sharp;
    bool is_lost; /* the last step on the path is a guess */
    double complex speed;
    ClimgCameraPath path;
};

static void hold(ClimgLandmarks **place, ClimgLandmarks *landmarks)
{
    g_autoptr(ClimgLandmarks) released = *place;
    *place = landmarks ? climg_landmarks_ref(landmarks) : NULL;
}

static void refer_to(Reference *reference, ClimgLandmarks *latest)
{
    hold(&reference->landmarks, latest);
    reference->from_latest = CLIMG_NO_MOTION;
}

static void pending_free(Pending *frame)
{
    hold(&frame->landmarks, NULL);
    hold(&frame->key, NULL);
    climg_image_clear(&frame->to_previous);
    climg_image_clear(&frame->to_key);
    g_free(frame);
}

ClimgStabilizer *climg_stabilizer_new(void)
{
    ClimgStabilizer *stabilizer = g_new0(ClimgStabilizer, 1);
    climg_camera_path_init(&stabilizer->path);
    return stabilizer;
}

void climg_stabilizer_free(ClimgStabilizer *stabilizer)
{
    if (!stabilizer)
        return;
    g_queue_clear_full(&stabilizer->pending, (GDestroyNotify)pending_free);
    hold(&stabilizer->newest, NULL);
    hold(&stabilizer->sharp.landmarks, NULL);
    hold(&stabilizer->key.landmarks, NULL);
    climg_camera_path_clear(&stabilizer->path);
    g_free(stabilizer);
}

static bool take_params(ClimgStabilizeParams *p, const ClimgStabilizeParams *params, GError **error)
{
    *p = (ClimgStabilizeParams)CLIMG_STABILIZE_PARAMS_INIT;
    return climg_take_params(p, params, error) &&
           climg_check_range(p->smoothing, 1, CLIMG_MAX_SMOOTHING, "smoothing", error) &&
           climg_check_range(p->crop, 0, 0.5, "crop", error) &&
           climg_check_range(p->pixel_aspect_ratio, 1e-10, 1e10, "pixel aspect ratio", error);
}

bool climg_stabilizer_push(ClimgStabilizer *stabilizer, const ClimgFrame *src,
                           const ClimgStabilizeParams *params, GError **error)
{
    ClimgStabilizeParams p;
    if (!climg_given(stabilizer, error) || !take_params(&p, params, error) ||
        !climg_check_frame(src, "source", error))
        return false;
    if (src->interlaced)
        return climg_invalid(error, "An interlaced frame cannot be stabilised: deinterlace it first");
    const ClimgLandmarks *previous = stabilizer->newest;
    if (previous && !climg_check_size(src->planes, "source", (int)(2 * creal(previous->centre) + 1),
                                      (int)(2 * cimag(previous->centre) + 1), error))
        return false;

    Pending *frame = g_new0(Pending, 1);
    frame->landmarks = climg_landmarks_new(src, p.pixel_aspect_ratio, error);
    hold(&frame->key, p.tripod ? stabilizer->key.landmarks : NULL);
    /* The first frame is tracked into itself, so that it builds every kernel. */
    if (!frame->landmarks ||
        !climg_landmarks_track(frame->landmarks, previous ? previous : frame->landmarks, &frame->to_previous,
                               error) ||
        (frame->key && !climg_landmarks_track(frame->landmarks, frame->key, &frame->to_key, error))) {
        pending_free(frame);
        return false;
    }
    if (!previous) {
        refer_to(&stabilizer->sharp, frame->landmarks);
        refer_to(&stabilizer->key, frame->landmarks);
    }
    hold(&stabilizer->newest, frame->landmarks);
    g_queue_push_tail(&stabilizer->pending, frame);
    return true;
}

static ClimgSimilarity step_by_way_of(const Reference *reference, ClimgSimilarity to_reference)
{
    return climg_similarity_then(to_reference, climg_similarity_inverse(reference->from_latest));
}

typedef enum {
    FOUND_NOWHERE,
    FOUND_IN_PREVIOUS,
    FOUND_IN_SHARP,
    FOUND_IN_KEY,
} Found;

/* Where the frame's corners were found, and so its step from the frame before. */
static bool find_step(const ClimgStabilizer *self, const Pending *frame, bool is_blunt, Found *found,
                      ClimgSimilarity *step, GError **error)
{
    const ClimgLandmarks *landmarks = frame->landmarks;
    /* Where the motion is unknown, the camera is taken to go on as it was, so the picture does not jump. */
    *found = FOUND_NOWHERE;
    *step = (ClimgSimilarity){1, self->speed};
    if (!climg_landmarks_are_trackable(landmarks) || (is_blunt && climg_landmarks_are_blank(landmarks)))
        return true;

    ClimgCameraMotion direct, to_key = {0}, bridge = {0};
    if (!climg_landmarks_fit(landmarks, &frame->to_previous, &direct, error) ||
        (frame->key == self->key.landmarks &&
         !climg_landmarks_fit(landmarks, &frame->to_key, &to_key, error)))
        return false;
    const bool sees_key = to_key.support > direct.support / 2;
    const bool has_gap = self->frames_since_sharp > 0 && self->frames_since_sharp <= LONGEST_BRIDGE;
    if (has_gap && !sees_key && !(is_blunt && direct.support)) {
        g_auto(ClimgImage) tracks = {0};
        if (!climg_landmarks_track(landmarks, self->sharp.landmarks, &tracks, error) ||
            !climg_landmarks_fit(landmarks, &tracks, &bridge, error))
            return false;
    }

    if (sees_key) {
        *found = FOUND_IN_KEY;
        *step = step_by_way_of(&self->key, to_key.map);
    } else if (bridge.support) {
        *found = FOUND_IN_SHARP;
        *step = step_by_way_of(&self->sharp, bridge.map);
    } else if (direct.support) {
        *found = FOUND_IN_PREVIOUS;
        *step = direct.map;
    }
    return true;
}

/* Puts the oldest pending frame on the path. */
static bool add_to_path(ClimgStabilizer *self, GError **error)
{
    const Pending *frame = g_queue_peek_head(&self->pending);
    ClimgLandmarks *landmarks = frame->landmarks;
    if (!climg_landmarks_read(landmarks, error))
        return false;
    const bool is_blunt = self->frames_since_sharp < LONGEST_BRIDGE &&
                          landmarks->sharpness < BLUNT * self->sharp.landmarks->sharpness;
    Found found;
    ClimgSimilarity step;
    if (!find_step(self, frame, is_blunt, &found, &step, error))
        return false;

    /* This frame matches the last one, and neither is like what came before: that one began a new shot. */
    const bool follows_cut = self->is_lost && found == FOUND_IN_PREVIOUS &&
                             !climg_landmarks_are_alike(landmarks, self->sharp.landmarks);
    if (follows_cut) {
        climg_camera_path_cut(&self->path);
        self->speed = 0;
    }
    climg_camera_path_add(&self->path, step);
    self->is_lost = found == FOUND_NOWHERE;
    self->speed = SPEED_MEMORY * self->speed + (1 - SPEED_MEMORY) * (self->is_lost ? 0 : step.shift);

    self->sharp.from_latest = climg_similarity_then(step, self->sharp.from_latest);
    self->key.from_latest = climg_similarity_then(step, self->key.from_latest);
    self->frames_since_sharp = MIN(self->frames_since_sharp, LONGEST_BRIDGE) + 1;
    if (follows_cut || (!self->is_lost && !is_blunt)) {
        refer_to(&self->sharp, landmarks);
        self->frames_since_sharp = 0;
        /* A frame that was tracked into an older key says nothing about this one. */
        const bool missed_key = found != FOUND_IN_KEY && (!frame->key || frame->key == self->key.landmarks);
        if (missed_key || follows_cut)
            refer_to(&self->key, landmarks);
    }
    pending_free(g_queue_pop_head(&self->pending));
    return true;
}

bool climg_stabilizer_pull(ClimgStabilizer *stabilizer, double matrix[6], const ClimgStabilizeParams *params,
                           GError **error)
{
    ClimgStabilizeParams p;
    if (!climg_given(stabilizer, error) || !climg_given(matrix, error) || !take_params(&p, params, error))
        return false;
    const int look_ahead = climg_camera_path_waiting(&stabilizer->path) + (int)stabilizer->pending.length - 1;
    if (look_ahead < 0)
        return climg_invalid(error, "Every frame that was pushed has been pulled");
    while ((int)stabilizer->pending.length > MIN((look_ahead + 1) / 2, FRAMES_IN_FLIGHT))
        if (!add_to_path(stabilizer, error))
            return false;

    const double complex centre = stabilizer->newest->centre;
    const double aspect = p.pixel_aspect_ratio;
    const ClimgSimilarity view =
        climg_camera_path_next(&stabilizer->path, CMPLX(creal(centre) * aspect, cimag(centre)), &p);
    const ClimgSimilarity map =
        climg_similarity_inverse(climg_similarity_then((ClimgSimilarity){1 - p.crop, 0}, view));
    const double cosine = creal(map.factor), sine = cimag(map.factor);
    matrix[0] = matrix[4] = cosine;
    matrix[1] = -sine / aspect;
    matrix[3] = sine * aspect;
    matrix[2] = creal(map.shift) / aspect + creal(centre) * (1 - cosine) - matrix[1] * cimag(centre);
    matrix[5] = cimag(map.shift) + cimag(centre) * (1 - cosine) - matrix[3] * creal(centre);
    return true;
}
