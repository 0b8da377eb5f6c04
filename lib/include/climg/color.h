#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* The other space is held in the R, G and B channels of an RGB layout, with OpenCV's values. Hue runs to 180
 * in 8U, to 360 in 32F, and to full scale in the other depths. */
typedef enum {
    CLIMG_SPACE_NONE,
    CLIMG_SPACE_RGB_TO_HSV,
    CLIMG_SPACE_HSV_TO_RGB,
    CLIMG_SPACE_RGB_TO_XYZ,
    CLIMG_SPACE_XYZ_TO_RGB,
    CLIMG_SPACE_RGB_TO_YCRCB,
    CLIMG_SPACE_YCRCB_TO_RGB,
} ClimgSpace;

/* How light that is too bright for the destination is brought down. */
typedef enum {
    CLIMG_TONE_BT2390, /* the EETF of ITU-R BT.2390 with black at 0, which leaves all below a knee alone */
    CLIMG_TONE_HABLE,  /* a filmic curve over the whole range */
    CLIMG_TONE_CLIP,   /* nothing is measured, and what does not fit stops at the limit, with its hue */
} ClimgToneCurve;

/* What has been measured of one stream's light, so that the tone curve moves smoothly between cuts. It stays
 * on the device. Make a new one after a seek. */
typedef struct ClimgScene ClimgScene;

CLIMG_API ClimgScene *climg_scene_new(ClimgDevice *device, GError **error);
CLIMG_API void climg_scene_free(ClimgScene *scene);

/* Zeros are the defaults. */
typedef struct {
    ClimgToneCurve curve;
    double peak;       /* of the source, up to 10000 cd/m²; 0 measures it */
    ClimgScene *scene; /* NULL measures each frame on its own */
    bool same_frame;   /* as in the last call with the scene, which therefore stays as it is */
} ClimgToneMapping;

typedef struct {
    gsize size;
    /* For chroma. Linear samples at the sited positions, and shrinks by [1 1] / 2 between samples or by
     * [1 2 1] / 4 on one. Nearest repeats or drops. Cubic is not offered. */
    ClimgInterpolation interpolation;
    ClimgSpace space;
    bool dither; /* where bits are lost */
    ClimgToneMapping tone;
} ClimgConvertColorParams;

/* clang-format off */
#define CLIMG_CONVERT_COLOR_PARAMS_INIT {sizeof(ClimgConvertColorParams), CLIMG_INTERPOLATION_LINEAR, \
    CLIMG_SPACE_NONE, false, {CLIMG_TONE_BT2390, 0, 0, false}}
/* clang-format on */

/* Converts between frames of one size and any layout, depth, matrix, range, chroma site, transfer and
 * primaries. Gray is the luma of a YUV frame, and the BT.601 luma of an RGB one.
 *
 * SDR white is 203 cd/m², SDR's gamma is 2.4, and HLG is shown at 1000 cd/m². Full scale in linear light is
 * SDR white; a linear 32F frame has no limits, and is given the light as it is. */
CLIMG_API bool climg_convert_color(const ClimgFrame *src, const ClimgFrame *dst,
                                   const ClimgConvertColorParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgScene, climg_scene_free)

G_END_DECLS
