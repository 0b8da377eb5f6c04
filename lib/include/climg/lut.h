#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* cv::LUT. `src` is 8U, and `table` is 256x1, with one channel for all of the source's or one for each. `dst`
 * has the size and channels of `src` and the depth of `table`, which may also be 32S. */
CLIMG_API bool climg_look_up(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *table,
                             GError **error);

#define CLIMG_MAX_CURVE_SIZE 65536
#define CLIMG_MAX_CUBE_SIZE 256

/* Colours for evenly spaced inputs, with 1 as full scale. Inputs are clamped to the domain. */
typedef struct {
    int points; /* along an axis, from 2 */
    /* R, G, B for each point. A cube has points^3, with red changing fastest and blue slowest. */
    const float *entries;
    double domain_min[3], domain_max[3];
} ClimgColorTable;

/* A colour transform, ready on a device. It never changes, so threads may share it. */
typedef struct ClimgColorLut ClimgColorLut;

/* `curves` gives each of R, G and B a function of itself, by linear interpolation. `cube` then gives all
 * three from all three, by tetrahedral interpolation. Either may be NULL. The entries are copied. */
CLIMG_API ClimgColorLut *climg_color_lut_new(ClimgDevice *device, const ClimgColorTable *curves,
                                             const ClimgColorTable *cube, GError **error);
/* From a .cube, .vlt or .3dl file or a Hald picture, told apart by content. Errors name the file. */
CLIMG_API ClimgColorLut *climg_color_lut_read(ClimgDevice *device, const char *path, GError **error);
CLIMG_API ClimgColorLut *climg_color_lut_ref(ClimgColorLut *lut);
CLIMG_API void climg_color_lut_unref(ClimgColorLut *lut);

/* Transforms between frames of one size, layout and depth, and keeps alpha. YUV is seen as R, G and B. Gray
 * frames need a transform of three equal curves and no cube. */
CLIMG_API bool climg_apply_color_lut(const ClimgFrame *src, const ClimgFrame *dst, const ClimgColorLut *lut,
                                     GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgColorLut, climg_color_lut_unref)

G_END_DECLS
