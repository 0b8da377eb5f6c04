#include "core/params.h"
#include "core/shapes.h"
#include "temporal/track-args.h"
#include <climg/pyramid.h>
#include <climg/track.h>
#include <math.h>

extern const ClimgSource climg_track_cl;

/* OpenCV's eigenvalues are those of 8-bit gradients that are 32 times too small. */
#define EIGENVALUE_UNIT (32.0 * 32.0)

static bool check_pyramids(const ClimgImage *from, const ClimgImage *to, int levels, GError **error)
{
    if (!climg_check_range(levels, 1, CLIMG_MAX_PYRAMID_LEVELS, "A pyramid's count of levels", error) ||
        !climg_check_image(from, "first pyramid", error))
        return false;
    for (int i = 0; i < levels; i++) {
        if (!climg_check_type(&from[i], "first pyramid", from->depth, 1, error) ||
            !climg_check_alike(to ? &to[i] : NULL, "second pyramid", &from[i], error))
            return false;
        if (i > 0 && (ABS(2 * from[i].width - from[i - 1].width) > 1 ||
                      ABS(2 * from[i].height - from[i - 1].height) > 1))
            return climg_invalid(error, "Level %d is not half the size of the one before", i);
    }
    return true;
}

bool climg_track_points(const ClimgImage *from, const ClimgImage *to, int levels, const ClimgImage *points,
                        const ClimgImage *tracks, const ClimgTrackParams *params, GError **error)
{
    ClimgTrackParams p = CLIMG_TRACK_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) ||
        !climg_check_range(p.window, 3, CLIMG_MAX_TRACK_WINDOW, "window", error) ||
        !climg_check_range(p.iterations, 1, 100, "iterations", error) ||
        !climg_check_range(p.epsilon, 0, CLIMG_MAX_SIDE, "epsilon", error) ||
        !climg_check_range(p.min_eigenvalue, 0, G_MAXFLOAT, "min-eigenvalue", error) ||
        !check_pyramids(from, to, levels, error) || !climg_given(points, error) ||
        !climg_check_type(points, "image of points", CLIMG_DEPTH_32F, points->channels == 4 ? 4 : 2, error) ||
        !climg_check_type(tracks, "image of tracks", CLIMG_DEPTH_32F, 4, error) ||
        !climg_check_size(tracks, "image of tracks", points->width, points->height, error))
        return false;

    const ClimgShape shape = climg_shape(&climg_point_window, from);
    const double level = climg_depth_info(from->depth)->full_scale / 255;
    for (int i = levels - 1; i >= 0; i--) {
        const ClimgTrackArgs args = {
            .level_scale = ldexpf(1, -i),
            .least_strength =
                (float)fmin(p.min_eigenvalue * EIGENVALUE_UNIT * pow(level * p.window, 2), G_MAXFLOAT),
            .last_step_squared = (float)(p.epsilon * p.epsilon),
            .iterations = p.iterations,
            .is_coarsest = i == levels - 1,
            .is_finest = i == 0,
            .ignores_offset = p.ignore_offset,
        };
        if (!climg_launch(&(ClimgLaunch){&climg_track_cl, "track", shape, points->width, points->height,
                                         CLIMG_DEFINES({"WINDOW", p.window}),
                                         CLIMG_ARGS(CLIMG_READS("from", &from[i]), CLIMG_READS("to", &to[i]),
                                                    CLIMG_READS("points", points),
                                                    CLIMG_WRITES("tracks", tracks), CLIMG_VALUE(args))},
                          error))
            return false;
    }
    return true;
}
