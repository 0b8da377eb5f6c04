/* A ClimgLensView as the kernels want it. */
#pragma once

#include "core/params.h"
#include "math/matrix.h"
#include <climg/lens.h>

/* How much of the lens model has to be worked out. */
typedef enum {
    CLIMG_TERMS_NONE,
    CLIMG_TERMS_BROWN,
    CLIMG_TERMS_RATIONAL,
    CLIMG_TERMS_TILTED,
    CLIMG_TERMS_SPHERICAL,
    CLIMG_TERMS_FISHEYE,
    CLIMG_TERMS_EQUIRECTANGULAR,
} ClimgLensTerms;

/* `lens_view` of kernels/lens/lens.h */
typedef struct {
    gint32 origin[2]; /* the pixel that the matrices count from: the middle one, where floats are finest */
    float to_view[9], to_camera[9], sensor[9];
    float radial[3], fourth, denominator[3], tangential[2], prism[4];
    float xi, alpha, beta;
    float focal[2], centre[2];
    float reach_squared; /* of the radius, or a fisheye's angle, at which the polynomial turns back */
    float reach_cosine;  /* of the angle at which a spherical model does */
    float unseen;        /* the position of a pixel that sees nothing */
    gint32 projection, terms;
} ClimgLensArg;

/* Also gives the inverses of the view's output matrix and rotation. */
bool climg_check_lens_view(const ClimgLensView *view, ClimgMatrix *to_view, ClimgMatrix *to_camera,
                           GError **error);

/* Checks the view, which is for pixels of `output`. */
bool climg_lens_arg(ClimgLensArg *arg, const ClimgLensView *view, const ClimgImage *output, GError **error);

bool climg_invert_named(const double numbers[9], const char *name, ClimgMatrix *inverse, GError **error);
