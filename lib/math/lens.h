/* The formulas of the lens models. A direction from the camera has an `ideal` radius: its distance from the
 * axis on the unit plane for a pinhole, and its angle from the axis for the other models. */
#pragma once

#include "math/matrix.h"
#include <climg/lens.h>
#include <string.h>

enum { /* places in a pinhole's distortion */
    LENS_K1,
    LENS_K2,
    LENS_P1,
    LENS_P2,
    LENS_K3,
    LENS_K4,
    LENS_K5,
    LENS_K6,
    LENS_S1,
    LENS_S2,
    LENS_S3,
    LENS_S4,
    LENS_TAU_X,
    LENS_TAU_Y,
    LENS_COEFFICIENTS,
};

static inline int climg_lens_coefficient_count(ClimgLensModel model)
{
    static const int counts[] = {
        [CLIMG_LENS_PINHOLE] = LENS_COEFFICIENTS,
        [CLIMG_LENS_FISHEYE] = 4,
        [CLIMG_LENS_EQUIRECTANGULAR] = 0,
        [CLIMG_LENS_UNIFIED] = 5,
        [CLIMG_LENS_EUCM] = 2,
        [CLIMG_LENS_DOUBLE_SPHERE] = 2,
    };
    return counts[model];
}

static inline const char *climg_lens_model_name(ClimgLensModel model)
{
    static const char *const names[] = {"pinhole", "fisheye", "equirectangular",
                                        "unified", "eucm",    "double-sphere"};
    return names[model];
}

/* The unified, enhanced unified and double sphere models are cases of one. With z' = z + xi |(x, y, z)|, it
 * puts a direction at (x, y) / (alpha sqrt(beta (x^2 + y^2) + z'^2) + (1 - alpha) z'), and then distorts that
 * as a pinhole does. */
static inline bool climg_lens_is_spherical(ClimgLensModel model)
{
    return model >= CLIMG_LENS_UNIFIED;
}

typedef struct {
    ClimgLensModel model;
    double k[LENS_COEFFICIENTS]; /* a fisheye's four, or else in a pinhole's places */
    double xi, alpha, beta;
} ClimgLens;

static inline ClimgLens climg_lens(ClimgLensModel model, const double distortion[LENS_COEFFICIENTS])
{
    const double *d = distortion;
    if (model == CLIMG_LENS_UNIFIED)
        return (ClimgLens){model, {d[1], d[2], d[3], d[4]}, .xi = d[0], .beta = 1};
    if (model == CLIMG_LENS_EUCM)
        return (ClimgLens){model, .alpha = d[0], .beta = d[1]};
    if (model == CLIMG_LENS_DOUBLE_SPHERE)
        return (ClimgLens){model, .xi = d[0], .alpha = d[1], .beta = 1};
    ClimgLens lens = {model, .beta = 1};
    memcpy(lens.k, distortion, sizeof lens.k);
    return lens;
}

/* What is wrong with a lens's xi, alpha or beta; NULL if nothing is. */
static inline const char *climg_lens_fault(const ClimgLens *lens)
{
    return lens->xi <= -1                       ? "xi must be above -1"
           : lens->alpha < 0 || lens->alpha > 1 ? "alpha must be from 0 to 1"
           : lens->beta <= 0                    ? "beta must be above 0"
                                                : NULL;
}

/* The radius that the polynomial is given, for an ideal one. */
static inline double climg_lens_project(const ClimgLens *lens, double ideal)
{
    if (!climg_lens_is_spherical(lens->model))
        return ideal;
    const double across = sin(ideal), along = cos(ideal) + lens->xi;
    return across /
           (lens->alpha * sqrt(lens->beta * across * across + along * along) + (1 - lens->alpha) * along);
}

/* What the polynomial multiplies a radius by, given its square. */
static inline double climg_lens_gain(const ClimgLens *lens, double s)
{
    const double *k = lens->k;
    if (lens->model == CLIMG_LENS_FISHEYE)
        return 1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])));
    return (1 + s * (k[LENS_K1] + s * (k[LENS_K2] + s * k[LENS_K3]))) /
           (1 + s * (k[LENS_K4] + s * (k[LENS_K5] + s * k[LENS_K6])));
}

static inline double climg_lens_distorted_radius(const ClimgLens *lens, double ideal)
{
    const double radius = climg_lens_project(lens, ideal);
    return radius * climg_lens_gain(lens, radius * radius);
}

/* Every ideal radius, as `part` goes from 0 to 1. */
static inline double climg_lens_radius(const ClimgLens *lens, double part)
{
    return lens->model == CLIMG_LENS_PINHOLE ? part / (1 - part) : G_PI * part;
}

/* The last step before the distorted radius falls, or 1. */
static inline double climg_lens_climb(const ClimgLens *lens, double part, double step)
{
    double last = -INFINITY;
    for (int i = 0; part + i * step < 1; i++) {
        const double distorted = climg_lens_distorted_radius(lens, climg_lens_radius(lens, part + i * step));
        if (!(distorted > last))
            return part + MAX(i - 1, 0) * step;
        last = distorted;
    }
    return 1;
}

/* A rational fit often has a pole that all but meets a zero. The curve falls in a thin ring there, and then
 * goes on as before. Returns a radius beyond such a ring, or 0 if the fall at `radius` is for good. */
static inline double climg_lens_past_glitch(const ClimgLens *lens, double radius)
{
    const bool is_rational = lens->k[LENS_K4] != 0 || lens->k[LENS_K5] != 0 || lens->k[LENS_K6] != 0;
    for (int percent = 2; is_rational && percent <= 32; percent *= 2) {
        const double before = radius * (1 - percent / 200.0), after = radius * (1 + percent / 100.0);
        const double low = climg_lens_distorted_radius(lens, before),
                     high = climg_lens_distorted_radius(lens, after);
        const double slope = (high - low) / (after - before), average_slope = low / before;
        if (slope > 0 && slope < 3 * average_slope &&
            climg_lens_distorted_radius(lens, after * 1.01) > high &&
            climg_lens_distorted_radius(lens, after * 0.99) < high)
            return after;
    }
    return 0;
}

/* The ideal radius at which the lens turns back. */
static inline double climg_lens_reach(const ClimgLens *lens)
{
    double step = 0x1p-8, part = climg_lens_climb(lens, 0, step);
    for (double past; part < 1 && (past = climg_lens_past_glitch(lens, climg_lens_radius(lens, part))) > 0;)
        part = climg_lens_climb(lens, past / (1 + past), step);
    for (; part < 1 && step > 0x1p-20; step /= 8)
        part = climg_lens_climb(lens, fmax(part - step, 0), step / 8);
    return part < 1 ? climg_lens_radius(lens, part) : INFINITY;
}

/* From distorted positions to the sensor. That is skewed for a spherical model, and otherwise turned about x
 * and then y, keeping the optical axis at the origin. */
static inline ClimgMatrix climg_lens_sensor(const ClimgLensView *view)
{
    if (climg_lens_is_spherical(view->model))
        return (ClimgMatrix){{{1, view->camera_matrix[1] / view->camera_matrix[0], 0}, {0, 1, 0}, {0, 0, 1}}};
    const double cx = cos(view->distortion[LENS_TAU_X]), sx = sin(view->distortion[LENS_TAU_X]);
    const double cy = cos(view->distortion[LENS_TAU_Y]), sy = sin(view->distortion[LENS_TAU_Y]);
    return (ClimgMatrix){{{cx, 0, 0}, {-sx * sy, cy, 0}, {sy, -cy * sx, cy * cx}}};
}
