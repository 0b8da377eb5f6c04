#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include <climg/spectrum.h>
#include <float.h>

extern const ClimgSource climg_multiply_spectra_cl;

bool climg_multiply_spectra(const ClimgImage *a, const ClimgImage *b, const ClimgImage *dst,
                            const ClimgMultiplySpectraParams *params, GError **error)
{
    ClimgMultiplySpectraParams how = CLIMG_MULTIPLY_SPECTRA_PARAMS_INIT;
    if (!climg_take_params(&how, params, error) ||
        !climg_check_range(how.scale, -FLT_MAX, FLT_MAX, "scale", error) ||
        !climg_check_type(a, "first spectrum", CLIMG_DEPTH_32F, 2, error) ||
        !climg_check_type(b, "second spectrum", CLIMG_DEPTH_32F, 2, error) ||
        !climg_check_type(dst, "destination", CLIMG_DEPTH_32F, 2, error) ||
        !climg_check_size(b, "second spectrum", a->width, a->height, error) ||
        !climg_check_size(dst, "destination", a->width, a->height, error))
        return false;

    const float b_scale[] = {(float)how.scale, (float)(how.conjugate_b ? -how.scale : how.scale)};
    const ClimgShape shape = climg_shape(&climg_spectrum_product, dst);
    return climg_launch(&(ClimgLaunch){&climg_multiply_spectra_cl, "multiply_spectra", shape, dst->width,
                                       dst->height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("a", a), CLIMG_READS("b", b),
                                                  CLIMG_WRITES("dst", dst), CLIMG_VALUE(b_scale))},
                        error);
}
