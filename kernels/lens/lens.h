/* Where a pixel of a view lies in the camera's picture. The projection and the lens are run-time values:
 * every item takes the same branch, and a change of calibration builds nothing. */
#include "lens/angles.h"
#include "lens/lens-args.h"
#include <climg/lens.h>

/* Keeps a distance from the optical axis above 0. */
#define TINY_DISTANCE 1e-30f

/* Homogeneous coordinates. `seen` is positive where they mean something. */
typedef struct {
    vfloat x, y, z, seen;
} points;

INLINE points transform(const LensMatrix by, points p)
{
    const points moved = {by.m[0][0] * p.x + (by.m[0][1] * p.y + by.m[0][2] * p.z),
                          by.m[1][0] * p.x + (by.m[1][1] * p.y + by.m[1][2] * p.z),
                          by.m[2][0] * p.x + (by.m[2][1] * p.y + by.m[2][2] * p.z), p.seen};
    return moved;
}

INLINE points onto_unit_plane(points p)
{
    const vfloat inverse = reciprocal_of(p.z);
    const points flat = {p.x * inverse, p.y * inverse, (vfloat)1, LESSER(p.seen, p.z)};
    return flat;
}

/* For a plane, to_camera takes the pixels themselves. For the others, to_view gives angles in half turns. */
INLINE points directions(const ClimgLensArg view, int x, int y)
{
    const points pixel = {(float)(x - view.origin[0]) + CONVERT(float, lane_numbers()),
                          (vfloat)(float)(y - view.origin[1]), (vfloat)1, (vfloat)1};
    points p = transform(view.to_view, pixel);
    if (view.projection == CLIMG_PROJECTION_PLANE) {
        const points ahead = {pixel.x, pixel.y, pixel.z, p.z};
        return transform(view.to_camera, ahead);
    }

    p = onto_unit_plane(p);
    const sine_cosine longitude = sin_cos_pi(p.x);
    sine_cosine latitude = {M_PI_F * p.y, (vfloat)1};
    if (view.projection == CLIMG_PROJECTION_SPHERICAL)
        latitude = sin_cos_pi(p.y);
    const points around = {longitude.sin * latitude.cos, latitude.sin, longitude.cos * latitude.cos, p.seen};
    return transform(view.to_camera, around);
}

/* The direction in which a pinhole would have to see the point. */
INLINE points through_spheres(const ClimgLensArg view, points p)
{
    const vfloat r2 = p.x * p.x + p.y * p.y, length = sqrt(r2 + p.z * p.z), z = p.z + view.xi * length;
    const points bent = {p.x, p.y, view.alpha * sqrt(view.beta * r2 + z * z) + (1 - view.alpha) * z,
                         LESSER(p.seen, p.z - view.reach_cosine * length)};
    return bent;
}

INLINE points through_pinhole(const ClimgLensArg view, points p)
{
    if (view.terms == TERMS_SPHERICAL)
        p = through_spheres(view, p);
    p = onto_unit_plane(p);
    if (view.terms == TERMS_NONE)
        return p;

    const vfloat r2 = p.x * p.x + p.y * p.y;
    vfloat gain = 1 + r2 * (view.radial[0] + r2 * (view.radial[1] + r2 * view.radial[2]));
    vfloat shift_x = view.tangential[1], shift_y = view.tangential[0];
    if (view.terms != TERMS_BROWN) {
        gain *= reciprocal_of(
            1 + r2 * (view.denominator[0] + r2 * (view.denominator[1] + r2 * view.denominator[2])));
        shift_x += view.prism[0] + r2 * view.prism[1];
        shift_y += view.prism[2] + r2 * view.prism[3];
    }
    gain += 2 * view.tangential[1] * p.x + 2 * view.tangential[0] * p.y;
    p.x = p.x * gain + r2 * shift_x;
    p.y = p.y * gain + r2 * shift_y;
    p.seen = LESSER(p.seen, view.reach_squared - r2);
    return view.terms >= TERMS_TILTED ? onto_unit_plane(transform(view.sensor, p)) : p;
}

INLINE points through_fisheye(const ClimgLensArg view, points p)
{
    const vfloat r2 = p.x * p.x + (p.y * p.y + TINY_DISTANCE), inverse_r = rsqrt(r2);
    const vfloat angle = angle_from_axis(r2 * inverse_r, p.z), a2 = angle * angle;
    const vfloat series = view.radial[0] + a2 * (view.radial[1] + a2 * (view.radial[2] + a2 * view.fourth));
    const vfloat gain = angle * inverse_r * (1 + a2 * series);
    const points bent = {p.x * gain, p.y * gain, (vfloat)1, LESSER(p.seen, view.reach_squared - a2)};
    return bent;
}

/* The latitude stops half a row short of each pole, so that a border that wraps brings in no other pole. */
INLINE points longitude_and_latitude(const ClimgLensArg view, points p)
{
    const vfloat turn = angle_from_axis(absolute(p.x) + TINY_DISTANCE, p.z);
    const vfloat latitude = angle_from_axis(sqrt(p.x * p.x + (p.z * p.z + TINY_DISTANCE)), -p.y) - M_PI_2_F;
    const vfloat last = M_PI_2_F - 0.5f / fabs(view.focal[1]);
    const points angles = {p.x < 0 ? -turn : turn, GREATER(LESSER(latitude, last), -last), (vfloat)1, p.seen};
    return angles;
}

/* For the run of pixels that starts at (x, y). */
INLINE points positions_in_picture(const ClimgLensArg view, int x, int y)
{
    points p = directions(view, x, y);
    if (view.terms == TERMS_FISHEYE)
        p = through_fisheye(view, p);
    else if (view.terms == TERMS_EQUIRECTANGULAR)
        p = longitude_and_latitude(view, p);
    else
        p = through_pinhole(view, p);
    p.x = p.seen > 0 ? view.focal[0] * p.x + view.centre[0] : (vfloat)view.unseen;
    p.y = p.seen > 0 ? view.focal[1] * p.y + view.centre[1] : (vfloat)view.unseen;
    return p;
}
