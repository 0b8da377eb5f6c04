#include "core/shapes.h"
#include "math/placement.h"
#include "ops/geometry/raw.h"
#include "ops/geometry/sampler.h"
#include <climg/copy.h>
#include <climg/flip.h>

extern const ClimgSource climg_flip_cl;

static ClimgImage upside_down_if(bool wanted, const ClimgImage *image)
{
    ClimgImage view = *image;
    if (wanted && view.height > 1) {
        view.offset += (gssize)view.stride * (view.height - 1);
        view.stride = -view.stride;
    }
    return view;
}

static bool mirror(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    const ClimgImage from = climg_raw_view(src), to = climg_raw_view(dst);
    const ClimgShape shape = climg_raw_shape(&to);
    const bool whole_runs = climg_wants_gpu_shape(dst) && to.width % shape.lanes == 0;
    return climg_launch(&(ClimgLaunch){&climg_flip_cl, "mirror", shape, to.width, to.height,
                                       CLIMG_DEFINES({"WHOLE_RUNS", whole_runs}),
                                       CLIMG_ARGS(CLIMG_READS("src", &from), CLIMG_WRITES("dst", &to))},
                        error);
}

static bool transpose(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    const ClimgImage from = climg_raw_view(src), to = climg_raw_view(dst);
    return climg_launch(
        &(ClimgLaunch){
            &climg_flip_cl, "transpose",
            climg_shape(climg_pixel_bytes(dst) <= 2 ? &climg_transpose_narrow : &climg_transpose_wide, dst),
            to.width, to.height, NULL, CLIMG_ARGS(CLIMG_READS("src", &from), CLIMG_WRITES("dst", &to))},
        error);
}

bool climg_flip(const ClimgImage *src, const ClimgImage *dst, ClimgFlip flip, GError **error)
{
    const bool turns = flip & CLIMG_FLIP_TRANSPOSE, mirrors = flip & CLIMG_FLIP_HORIZONTAL;
    if (!climg_check_enum((int)flip, CLIMG_FLIP_TRANSVERSE, "flip", error) ||
        !climg_check_movable(src, dst, error) ||
        !climg_check_size(dst, "destination", turns ? src->height : src->width,
                          turns ? src->width : src->height, error))
        return false;

    const ClimgImage from = upside_down_if(turns && mirrors, src),
                     to = upside_down_if(flip & CLIMG_FLIP_VERTICAL, dst);
    return (turns ? transpose : mirrors ? mirror : climg_copy)(&from, &to, error);
}

bool climg_transpose(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return climg_flip(src, dst, CLIMG_FLIP_TRANSPOSE, error);
}

typedef struct {
    ClimgFlip flip;
    ClimgInterpolation chroma;
    ClimgMatrix to_output;
} FrameJob;

static bool flip_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    const FrameJob *job = data;
    const ClimgMatrix sited = climg_matrix_on_grid(job->to_output, plane->grid);
    const ClimgMatrix plain = climg_matrix_flip(job->flip, plane->dst->width, plane->dst->height);
    const bool keeps_grid = !(job->flip & CLIMG_FLIP_TRANSPOSE) || plane->grid.step[0] == plane->grid.step[1];
    const bool lands_on_sites = sited.m[0][2] == plain.m[0][2] && sited.m[1][2] == plain.m[1][2];
    if (keeps_grid && (lands_on_sites || job->chroma == CLIMG_INTERPOLATION_NEAREST))
        return climg_flip(plane->src, plane->dst, job->flip, error);
    ClimgMatrix to_input;
    climg_matrix_invert(job->to_output, &to_input);
    return climg_move_plane(plane, to_input, job->chroma, CLIMG_BORDER_REPLICATE, error);
}

bool climg_flip_frame(const ClimgFrame *src, const ClimgFrame *dst, ClimgFlip flip, ClimgInterpolation chroma,
                      GError **error)
{
    if (!climg_check_frames(src, dst, error) ||
        !climg_check_enum((int)chroma, CLIMG_INTERPOLATION_CUBIC, "interpolation", error))
        return false;
    const FrameJob job = {flip, chroma, climg_matrix_flip(flip, dst->planes->width, dst->planes->height)};
    return climg_for_each_plane(src, dst, &(ClimgPlaneWork){flip_plane, &job, .reach = CLIMG_READS_ANYWHERE},
                                error);
}
