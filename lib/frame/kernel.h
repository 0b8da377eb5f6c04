/* Runs the kernels that are written on kernels/common/frame.h. */
#pragma once

#include "core/launch.h"
#include "frame/color.h"

/* Those of a kernel's FRAME_ARG(name). */
typedef struct {
    const char *planes[4], *plane_count, *layout;
} ClimgFrameNames;

/* clang-format off */
#define CLIMG_FRAME_NAMES(name) (&(const ClimgFrameNames){{name "0", name "1", name "2", name "3"}, name "_PLANES", name "_LAYOUT"})
/* clang-format on */

/* The views and the constant that a kernel gets for a frame. */
typedef struct {
    int count, layout;
    ClimgImage views[4];
} ClimgFrameArg;

/* All of a checked frame that is not V210. */
ClimgFrameArg climg_frame_arg(const ClimgFrame *frame);

/* A set of its planes, numbered afresh, as a frame whose chroma lies on `grid`. */
ClimgFrameArg climg_planes_arg(const ClimgFrame *frame, unsigned planes, ClimgGrid grid);

/* The lists point into `frame`. */
void climg_add_frame(ClimgLaunchLists *lists, const ClimgFrameNames *names, const ClimgFrameArg *frame,
                     ClimgAccess access);

/* A PART that takes FRAME_ARG(src), FRAME_ARG(dst), a FrameColors and then `args`. */
typedef struct {
    const ClimgSource *source;
    const char *kernel;
    FrameColors colors;
    bool nearest_chroma;
    const ClimgShapes *shapes;  /* NULL to stream along rows */
    const ClimgDefine *defines; /* both are further ones, and may be NULL */
    const ClimgArg *args;
} ClimgFrameKernel;

/* One launch, or one for each field if chroma is subsampled down an interlaced frame. The frames have been
 * checked and are of one size. They may have any layouts; those that the writer cannot make directly cost a
 * launch more. */
bool climg_launch_on_frames(const ClimgFrameKernel *kernel, const ClimgFrame *src, const ClimgFrame *dst,
                            GError **error);
