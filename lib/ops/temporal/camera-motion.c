#include "ops/temporal/camera-motion.h"
#include "core/shapes.h"
#include <climg/color.h>
#include <climg/corners.h>
#include <climg/track.h>
#include <math.h>

extern const ClimgSource climg_cell_corners_cl;

enum {
    LONGEST_TRACKED_SIDE = 1024, /* larger frames are halved first */
    LONGEST_SEARCHED_SIDE = 512, /* for corners */
    LEVELS = 5,
    WINDOW = 15,
    CELLS_ALONG = 20, /* the longer side */
    CELLS = CLIMG_LANDMARK_CELLS,
    CELLS_ACROSS = CELLS / CELLS_ALONG,
    LEAST_SUPPORT = 12,
};

#define LEAST_RESPONSE 1e-5f /* of a gradient of 0.4 levels a pixel, in the weaker direction */

/* A motion needs this share of the corners, and they must spread over this share of the frame. Otherwise it
 * is more likely chance, or a single object on a plain background. */
#define LEAST_SHARE 0.25
#define LEAST_SPREAD 0.2

#define BLANK_DEVIATION 2.0 /* in levels */
#define ALIKE_CORRELATION 0.8

/* In tracked pixels. The second is for blurred frames, whose corners are found less exactly. */
static const double thresholds[] = {1, 4};

static void landmarks_clear(gpointer data)
{
    ClimgLandmarks *landmarks = data;
    climg_levels_clear(&landmarks->levels);
    climg_image_clear(&landmarks->corners);
}

ClimgLandmarks *climg_landmarks_ref(ClimgLandmarks *landmarks)
{
    return g_rc_box_acquire(landmarks);
}

void climg_landmarks_unref(ClimgLandmarks *landmarks)
{
    g_rc_box_release_full(landmarks, landmarks_clear);
}

static int halvings_to(const ClimgImage *image, int longest_side)
{
    int count = 0;
    while (MAX(image->width, image->height) > longest_side << count &&
           MIN(image->width, image->height) >= 4 * WINDOW << count)
        count++;
    return count;
}

static bool make_levels(ClimgLandmarks *landmarks, const ClimgFrame *frame, GError **error)
{
    const ClimgImage *luma = frame->planes;
    const int skipped = halvings_to(luma, LONGEST_TRACKED_SIDE);
    g_auto(ClimgLevels) all = {0};
    const bool is_usable = skipped > 0 && luma->depth == CLIMG_DEPTH_8U && luma->channels == 1;
    if (!is_usable) {
        all.count = 1;
        if (!climg_scratch_image(all.images, luma, luma->width, luma->height, CLIMG_DEPTH_8U, 1, error) ||
            !climg_convert_color(
                frame, &(ClimgFrame){.range = CLIMG_RANGE_LIMITED, .planes = {all.images[0]}}, NULL, error))
            return false;
        luma = all.images;
    }
    const int first = is_usable ? skipped - 1 : skipped;
    if (!climg_levels_add_halves(&all, luma, WINDOW, first + LEVELS, error))
        return false;
    landmarks->levels.count = all.count - first;
    for (int i = first; i < all.count; i++)
        landmarks->levels.images[i - first] = all.images[i];
    all.count = first;
    landmarks->scale = 1 << skipped;
    return true;
}

static bool find_corners(ClimgLandmarks *landmarks, GError **error)
{
    const int level =
        MIN(halvings_to(landmarks->levels.images, LONGEST_SEARCHED_SIDE), landmarks->levels.count - 1);
    const ClimgImage *picture = &landmarks->levels.images[level];
    const bool is_wide = picture->width >= picture->height;
    const int margin = MIN(WINDOW / 2 + 1, MIN(picture->width, picture->height) / 4);
    const float least = LEAST_RESPONSE, scale = (float)(1 << level);
    ClimgCornerResponseParams params = CLIMG_CORNER_RESPONSE_PARAMS_INIT;
    params.method = CLIMG_CORNER_MIN_EIGENVALUE;
    params.block_size = 5;

    ClimgImage *corners = &landmarks->corners;
    g_auto(ClimgImage) response = {0};
    return climg_scratch_image(&response, picture, picture->width, picture->height, CLIMG_DEPTH_32F, 1,
                               error) &&
           climg_scratch_image(corners, picture, is_wide ? CELLS_ALONG : CELLS_ACROSS,
                               is_wide ? CELLS_ACROSS : CELLS_ALONG, CLIMG_DEPTH_32F, 4, error) &&
           climg_corner_response(picture, &response, NULL, NULL, &params, error) &&
           climg_launch(
               &(ClimgLaunch){&climg_cell_corners_cl, "cell_corners", climg_shape(&climg_cell_scan, picture),
                              corners->width, corners->height, NULL,
                              CLIMG_ARGS(CLIMG_READS("picture", picture), CLIMG_READS("response", &response),
                                         CLIMG_WRITES("points", corners), CLIMG_VALUE(margin),
                                         CLIMG_VALUE(least), CLIMG_VALUE(scale))},
               error);
}

ClimgLandmarks *climg_landmarks_new(const ClimgFrame *frame, double pixel_aspect, GError **error)
{
    g_autoptr(ClimgLandmarks) landmarks = g_rc_box_new0(ClimgLandmarks);
    landmarks->centre = 0.5 * CMPLX(frame->planes[0].width - 1, frame->planes[0].height - 1);
    landmarks->pixel_aspect = pixel_aspect;
    return make_levels(landmarks, frame, error) && find_corners(landmarks, error)
               ? g_steal_pointer(&landmarks)
               : NULL;
}

bool climg_landmarks_read(ClimgLandmarks *landmarks, GError **error)
{
    const ClimgImage *corners = &landmarks->corners;
    if (!climg_image_read(corners, landmarks->cells, (gssize)sizeof(ClimgCell) * corners->width, error))
        return false;
    double logarithms = 0;
    landmarks->corner_count = 0;
    for (int i = 0; i < CELLS; i++) {
        landmarks->corner_count += !isnan(landmarks->cells[i].corner[0]);
        logarithms += logf(landmarks->cells[i].response);
    }
    landmarks->sharpness = exp(logarithms / CELLS);
    return true;
}

bool climg_landmarks_are_trackable(const ClimgLandmarks *landmarks)
{
    const ClimgImage *picture = landmarks->levels.images;
    return landmarks->corner_count >= LEAST_SUPPORT && MIN(picture->width, picture->height) >= 2 * WINDOW;
}

static double covariance(const ClimgLandmarks *a, const ClimgLandmarks *b)
{
    double a_mean = 0, b_mean = 0, products = 0;
    for (int i = 0; i < CELLS; i++) {
        a_mean += a->cells[i].brightness / CELLS;
        b_mean += b->cells[i].brightness / CELLS;
        products += a->cells[i].brightness * b->cells[i].brightness / CELLS;
    }
    return products - a_mean * b_mean;
}

bool climg_landmarks_are_blank(const ClimgLandmarks *landmarks)
{
    return covariance(landmarks, landmarks) < BLANK_DEVIATION * BLANK_DEVIATION;
}

bool climg_landmarks_are_alike(const ClimgLandmarks *a, const ClimgLandmarks *b)
{
    return covariance(a, b) > ALIKE_CORRELATION * sqrt(fmax(covariance(a, a) * covariance(b, b), 1));
}

bool climg_landmarks_track(const ClimgLandmarks *from, const ClimgLandmarks *to, ClimgImage *tracks,
                           GError **error)
{
    ClimgTrackParams params = CLIMG_TRACK_PARAMS_INIT;
    params.window = WINDOW;
    params.iterations = 10;
    params.epsilon = 0.02;
    params.min_eigenvalue = 2e-5;
    params.ignore_offset = true;
    const ClimgImage *corners = &from->corners;
    return climg_scratch_image(tracks, corners, corners->width, corners->height, CLIMG_DEPTH_32F, 4, error) &&
           climg_track_points(from->levels.images, to->levels.images, from->levels.count, corners, tracks,
                              &params, error) &&
           climg_buffer_prefetch(corners->buffer, CLIMG_SIDE_HOST, error) &&
           climg_buffer_prefetch(tracks->buffer, CLIMG_SIDE_HOST, error);
}

static void to_path_coordinates(const ClimgLandmarks *landmarks, const float *point, float *converted)
{
    converted[0] =
        (float)((point[0] * landmarks->scale - creal(landmarks->centre)) * landmarks->pixel_aspect);
    converted[1] = (float)(point[1] * landmarks->scale - cimag(landmarks->centre));
}

/* The number of inliers, or 0 if they are too few or too close together. */
static int support_of(const ClimgLandmarks *landmarks, const float *points, const guint8 *inliers, int count)
{
    double complex sum = 0;
    double squares = 0;
    int support = 0;
    for (int i = 0; i < count; i++)
        if (inliers[i]) {
            const double x = points[2 * i] / landmarks->pixel_aspect, y = points[2 * i + 1];
            sum += CMPLX(x, y);
            squares += x * x + y * y;
            support++;
        }
    if (support < MAX(LEAST_SUPPORT, LEAST_SHARE * landmarks->corner_count))
        return 0;
    const double variance = squares / support - pow(cabs(sum) / support, 2);
    return variance >= pow(LEAST_SPREAD * cabs(landmarks->centre), 2) ? support : 0;
}

bool climg_landmarks_fit(const ClimgLandmarks *from, const ClimgImage *tracks, ClimgCameraMotion *motion,
                         GError **error)
{
    float found[CELLS][4], starts[2 * CELLS], ends[2 * CELLS];
    if (!climg_image_read(tracks, found, (gssize)sizeof *found * tracks->width, error))
        return false;
    int count = 0;
    for (int i = 0; i < CELLS; i++) {
        if (found[i][2] == 0)
            continue;
        to_path_coordinates(from, from->cells[i].corner, &starts[2 * count]);
        to_path_coordinates(from, found[i], &ends[2 * count++]);
    }

    *motion = (ClimgCameraMotion){0, CLIMG_NO_MOTION};
    ClimgFitParams params = CLIMG_FIT_PARAMS_INIT;
    params.attempts = 120; /* enough for LEAST_SHARE */
    for (gsize i = 0; i < G_N_ELEMENTS(thresholds) && !motion->support; i++) {
        double matrix[9];
        guint8 inliers[CELLS];
        params.threshold = thresholds[i] * from->scale;
        if (!climg_fit_transform(starts, ends, count, matrix, inliers, &params, NULL))
            break;
        motion->map = (ClimgSimilarity){CMPLX(matrix[0], matrix[3]), CMPLX(matrix[2], matrix[5])};
        motion->support = support_of(from, starts, inliers, count);
    }
    return true;
}
