#include "core/shapes.h"
#include "frame/layout.h"
#include <climg/deinterlace.h>

extern const ClimgSource climg_deinterlace_cl;

static bool check_neighbour(const ClimgFrame *frame, const char *role, const ClimgFrame *current,
                            GError **error)
{
    return !frame ||
           (climg_check_frame(frame, role, error) &&
            (frame->layout == current->layout || climg_invalid(error, "The %s has another layout", role)) &&
            climg_check_alike(frame->planes, role, current->planes, error));
}

bool climg_deinterlace(const ClimgFrame *previous, const ClimgFrame *current, const ClimgFrame *next,
                       const ClimgFrame *dst, int field, const ClimgDeinterlaceParams *params, GError **error)
{
    ClimgDeinterlaceParams p = CLIMG_DEINTERLACE_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) ||
        !climg_check_enum((int)p.method, CLIMG_DEINTERLACE_LINEAR, "method", error) ||
        !climg_check_range(field, 0, 1, "field", error) || !climg_check_frames(current, dst, error) ||
        !climg_check_same_size(current, dst, error) ||
        !check_neighbour(previous, "previous frame", current, error) ||
        !check_neighbour(next, "next frame", current, error))
        return false;
    if (climg_layout_info(current)->packing == CLIMG_PACKED_SIXES)
        return climg_invalid(error, "A V210 frame must be converted before it is deinterlaced");

    /* At either end of a stream, the one neighbour stands in for the other. */
    const bool is_adaptive = p.method == CLIMG_DEINTERLACE_ADAPTIVE && (previous || next);
    const ClimgFrame *earlier = !is_adaptive ? current : previous ? previous : next;
    const ClimgFrame *later = is_adaptive && next ? next : earlier;
    const bool is_first = (field == 0) == p.top_field_first;

    /* Only rows are mixed, so it makes no difference what a row's samples mean. */
    bool ok = true;
    climg_begin_join();
    for (int i = 0; ok && i < climg_stored_plane_count(dst); i++) {
        const ClimgImage in = climg_stored_plane(current, i), out = climg_stored_plane(dst, i);
        const ClimgImage near = climg_stored_plane(is_first ? earlier : later, i);
        const ClimgImage far = climg_stored_plane(is_first ? later : earlier, i);
        ok = climg_launch(&(ClimgLaunch){&climg_deinterlace_cl, "deinterlace",
                                         climg_shape(&climg_field_rows, &out), out.width * out.channels,
                                         climg_divide_up(out.height, 2),
                                         CLIMG_DEFINES({"ADAPTIVE", is_adaptive}),
                                         CLIMG_ARGS(CLIMG_READS("current", &in), CLIMG_READS("near", &near),
                                                    CLIMG_READS("far", &far), CLIMG_WRITES("dst", &out),
                                                    CLIMG_VALUE(field))},
                          error);
    }
    return climg_end_join(ok, error);
}
