/* A ClimgLensView as the kernels want it. */
#pragma once

#include "common/args.h"

/* How much of the lens model has to be worked out. */
typedef enum {
    TERMS_NONE,
    TERMS_BROWN,     /* three radial and two tangential */
    TERMS_RATIONAL,  /* and a denominator and a thin prism */
    TERMS_TILTED,    /* and a tilted sensor */
    TERMS_SPHERICAL, /* unified, enhanced unified and double sphere, as lib/math/lens.h has them */
    TERMS_FISHEYE,
    TERMS_EQUIRECTANGULAR,
} LensTerms;

typedef struct {
    float m[3][3];
} LensMatrix;

typedef struct {
    int origin[2]; /* the pixel that the matrices count from: the middle one, where floats are finest */
    LensMatrix to_view, to_camera, sensor;
    float radial[3], fourth, denominator[3], tangential[2], prism[4];
    float xi, alpha, beta;
    float focal[2], centre[2];
    float reach_squared; /* of the radius, or a fisheye's angle, at which the polynomial turns back */
    float reach_cosine;  /* of the angle at which a spherical model does */
    float unseen;        /* the position of a pixel that sees nothing */
    int projection;      /* a ClimgProjection */
    int terms;           /* a LensTerms */
} ClimgLensArg;
