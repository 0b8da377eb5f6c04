#include "frame/kernel.h"
#include "core/shapes.h"
#include "frame/packing.h"
#include <climg/copy.h>

static int siting_bits(ClimgGrid grid)
{
    int bits = 0;
    for (int axis = 0; axis < 2; axis++) {
        const int siting = grid.step[axis] == 1     ? ON_EVERY_PIXEL
                           : grid.origin[axis] == 0 ? ON_EVEN_PIXELS
                                                    : BETWEEN_PAIRS;
        bits |= siting << LAYOUT_SITING_SHIFT(axis);
    }
    return bits;
}

ClimgFrameArg climg_planes_arg(const ClimgFrame *frame, unsigned planes, ClimgGrid grid)
{
    ClimgFrameArg arg = {.layout = siting_bits(grid)};
    int numbers[4] = {0};
    for (int plane = 0; plane < climg_view_count(frame); plane++)
        if (planes >> plane & 1) {
            numbers[plane] = arg.count;
            arg.views[arg.count++] = climg_plane_view(frame, plane);
        }
    for (int component = 0; component < 4; component++) {
        const int place = climg_layout_info(frame)->places[component];
        const bool is_there = place != NO_PLACE && planes >> place / 4 & 1;
        arg.layout |= (is_there ? PLACE(numbers[place / 4], place % 4) : NO_PLACE) << 4 * component;
    }
    return arg;
}

ClimgFrameArg climg_frame_arg(const ClimgFrame *frame)
{
    return climg_planes_arg(frame, G_MAXUINT, climg_plane_grid(frame, 1));
}

void climg_add_frame(ClimgLaunchLists *lists, const ClimgFrameNames *names, const ClimgFrameArg *frame,
                     ClimgAccess access)
{
    climg_add_defines(lists,
                      CLIMG_DEFINES({names->plane_count, frame->count}, {names->layout, frame->layout}));
    for (int i = 0; i < frame->count; i++)
        climg_add_args(lists, CLIMG_ARGS({names->planes[i], &frame->views[i], access}));
}

static ClimgShape choose_shape(const ClimgFrameKernel *kernel, const ClimgImage *out)
{
    const ClimgShapes *shapes = kernel->shapes                ? kernel->shapes
                                : climg_pixel_bytes(out) == 3 ? &climg_stream_triples
                                                              : NULL;
    return shapes ? climg_shape(shapes, out) : climg_streaming_shape(out);
}

static bool launch_part(const ClimgFrameKernel *kernel, const ClimgFrameArg *src, ClimgFrameArg dst,
                        bool is_pointwise, GError **error)
{
    ClimgLaunchLists lists = {{{"DECODE_TERMS", climg_color_terms(&kernel->colors.decode)},
                               {"ENCODE_TERMS", climg_color_terms(&kernel->colors.encode)},
                               {"NEAREST_CHROMA", kernel->nearest_chroma}}};
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("src"), src, CLIMG_ACCESS_READ);
    for (int i = 0; i < src->count; i++)
        lists.args[i].is_pointwise = is_pointwise;
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("dst"), &dst, CLIMG_ACCESS_WRITE);
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_VALUE(kernel->colors)));
    climg_add_args(&lists, kernel->args);
    climg_add_defines(&lists, kernel->defines);
    return climg_launch(&(ClimgLaunch){kernel->source, kernel->kernel, choose_shape(kernel, dst.views),
                                       dst.views->width, dst.views->height, lists.defines, lists.args},
                        error);
}

static bool launch_parts(const ClimgFrame *src, const ClimgFrame *dst, gpointer kernel, GError **error)
{
    const ClimgFrameArg source = climg_frame_arg(src);
    const ClimgGrid chroma = climg_plane_grid(dst, 1), full = climg_plane_grid(dst, 0);
    const unsigned chroma_planes = 1 << 1 | 1 << 2;
    if (!climg_is_subsampled(chroma))
        return launch_part(kernel, &source, climg_frame_arg(dst),
                           !climg_is_subsampled(climg_plane_grid(src, 1)), error);
    climg_begin_join();
    return climg_end_join(
        launch_part(kernel, &source, climg_planes_arg(dst, ~chroma_planes, full), false, error) &&
            launch_part(kernel, &source, climg_planes_arg(dst, chroma_planes, chroma), false, error),
        error);
}

bool climg_launch_on_frames(const ClimgFrameKernel *kernel, const ClimgFrame *src, const ClimgFrame *dst,
                            GError **error)
{
    g_auto(ClimgFrame) planar = {0};
    if (src->layout == CLIMG_LAYOUT_V210)
        return climg_planar_twin(&planar, src, error) && climg_unpack_sixes(src, &planar, error) &&
               climg_launch_on_frames(kernel, &planar, dst, error);
    if (climg_layout_info(dst)->packing)
        return climg_planar_twin(&planar, dst, error) &&
               climg_launch_on_frames(kernel, src, &planar, error) && climg_pack(&planar, dst, error);
    /* Subsampled chroma is read beside the place that is written, so work in place needs a copy. */
    if (climg_is_subsampled(climg_plane_grid(src, 1)) && climg_is_same_view(src->planes, dst->planes))
        return climg_scratch_frame(&planar, src, src->layout, src->planes->width, src->planes->height,
                                   src->planes->depth, error) &&
               climg_copy_frame(src, &planar, error) && climg_launch_on_frames(kernel, &planar, dst, error);
    if (climg_layout_info(src)->chroma_shift[1] || climg_layout_info(dst)->chroma_shift[1])
        return climg_for_each_field(src, dst, launch_parts, (gpointer)kernel, error);
    return launch_parts(src, dst, (gpointer)kernel, error);
}
