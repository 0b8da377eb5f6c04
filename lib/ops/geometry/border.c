#include "core/params.h"
#include "ops/geometry/raw.h"
#include "ops/geometry/sampler.h"
#include <climg/border.h>
#include <string.h>

extern const ClimgSource climg_border_cl;

bool climg_copy_with_border(const ClimgImage *src, const ClimgImage *dst, int left, int top,
                            const ClimgBorderParams *params, GError **error)
{
    ClimgBorderParams wanted = CLIMG_BORDER_PARAMS_INIT;
    if (!climg_take_params(&wanted, params, error) || !climg_check_movable(src, dst, error) ||
        !climg_check_enum((int)wanted.border, CLIMG_BORDER_WRAP, "border", error))
        return false;
    if (left < 0 || top < 0 || left > dst->width - src->width || top > dst->height - src->height)
        return climg_invalid(error, "The source (%dx%d) does not fit in the destination (%dx%d) at (%d, %d)",
                             src->width, src->height, dst->width, dst->height, left, top);

    const gint32 corner[2] = {left, top}, rule = (gint32)wanted.border;
    guint32 fill[4];
    climg_encode_units(src, wanted.border_value, fill);
    const ClimgImage from = climg_raw_view(src), to = climg_raw_view(dst);
    const ClimgShape shape = climg_raw_shape(&to);
    const bool whole_runs = climg_wants_gpu_shape(dst) && left % shape.lanes == 0;
    return climg_launch(&(ClimgLaunch){&climg_border_cl, "copy_with_border", shape, to.width, to.height,
                                       CLIMG_DEFINES({"WHOLE_RUNS", whole_runs}),
                                       CLIMG_ARGS(CLIMG_READS("src", &from), CLIMG_WRITES("dst", &to),
                                                  CLIMG_VALUE(corner), CLIMG_VALUE(rule), CLIMG_VALUE(fill))},
                        error);
}

typedef struct {
    int left, top;
    ClimgBorderParams params;
} FrameJob;

static bool border_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    const int *step = plane->grid.step;
    if (job.left % step[0] || job.top % step[1])
        return climg_move_plane(plane, climg_matrix_scaling(1, -job.left, 1, -job.top),
                                CLIMG_INTERPOLATION_LINEAR, job.params.border, error);
    memcpy(job.params.border_value, plane->border_value, sizeof job.params.border_value);
    return climg_copy_with_border(plane->src, plane->dst, job.left / step[0], job.top / step[1], &job.params,
                                  error);
}

bool climg_border_frame(const ClimgFrame *src, const ClimgFrame *dst, int left, int top, guint32 border_color,
                        const ClimgBorderParams *params, GError **error)
{
    FrameJob job = {left, top, CLIMG_BORDER_PARAMS_INIT};
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(
               src, dst,
               &(ClimgPlaneWork){border_plane, &job, CLIMG_ALL_PLANES, CLIMG_READS_ANYWHERE, border_color},
               error);
}
