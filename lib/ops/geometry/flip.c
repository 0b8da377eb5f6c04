#include "core/params.h"
#include "ops/geometry/raw.h"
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

/* An item turns a square block of `lanes` pixels a side in its registers. */
static ClimgShape transposing_shape(const ClimgImage *dst)
{
    const int bytes = climg_pixel_bytes(dst);
    if (!climg_wants_gpu_shape(dst))
        return (ClimgShape){8, 1, 1, 256, 128};
    return bytes <= 2 ? (ClimgShape){8, 8, 16, 64, 128} : (ClimgShape){4, 16, 16, 64, 64};
}

static bool transpose(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    const ClimgImage from = climg_raw_view(src), to = climg_raw_view(dst);
    return climg_launch(&(ClimgLaunch){&climg_flip_cl, "transpose", transposing_shape(dst), to.width,
                                       to.height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", &from), CLIMG_WRITES("dst", &to))},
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
