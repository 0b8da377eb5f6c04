#include "ops/spectrum/workspace.h"
#include "core/launch.h"
#include "core/shapes.h"

extern const ClimgSource climg_transfer_cl;

bool climg_workspace_init(ClimgWorkspace *workspace, ClimgTransform transform, const ClimgImage *output,
                          GError **error)
{
    ClimgImage spectrum = {.width = transform.real ? transform.width / 2 + 1 : transform.width,
                           .height = transform.height,
                           .depth = CLIMG_DEPTH_32F,
                           .channels = 2};
    spectrum.stride = climg_row_bytes(&spectrum);
    const bool fits = output->offset == 0 && output->stride == spectrum.stride && output->channels == 2 &&
                      output->width == spectrum.width && output->height == spectrum.height;
    const guint64 bytes = (guint64)spectrum.stride * spectrum.height;
    spectrum.buffer = fits ? climg_buffer_ref(output->buffer)
                           : climg_buffer_new(climg_image_device(output), MIN(bytes, G_MAXSIZE), error);

    *workspace = (ClimgWorkspace){transform, spectrum, spectrum};
    workspace->signal.width = transform.width;
    workspace->signal.channels = transform.real ? 1 : 2;
    return spectrum.buffer;
}

void climg_workspace_clear(ClimgWorkspace *workspace)
{
    climg_image_clear(&workspace->spectrum);
}

bool climg_is_smooth(int length)
{
    for (int factor = 2; factor <= 7; factor++)
        while (length % factor == 0)
            length /= factor;
    return length == 1;
}

bool climg_transfer(const ClimgImage *src, const ClimgImage *dst, float scale, ClimgBeyond beyond,
                    GError **error)
{
    const gint32 rule = beyond;
    const ClimgShape shape = climg_shape(&climg_spectrum_transfer, dst);
    return climg_launch(&(ClimgLaunch){&climg_transfer_cl, "transfer", shape, dst->width, dst->height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(scale), CLIMG_VALUE(rule))},
                        error);
}
