/* Trigonometry as polynomials, good to a float's last bits. The builtins are far slower: they guard against
 * huge arguments, and PoCL's work lane by lane. */
#include "common/lanes.h"

typedef struct {
    vfloat sin, cos;
} sine_cosine;

/* Of an angle in half turns, which makes it exact to bring it within a quarter turn of zero. */
INLINE sine_cosine sin_cos_pi(vfloat angle)
{
    const vint whole = round_to_int(angle);
    const vfloat a = angle - CONVERT(float, whole), s = a * a;
    const vfloat sine =
        a * (3.14159264f + s * (-5.16771008f + s * (2.55007739f + s * (-0.598290411f + s * 0.0776559122f))));
    const vfloat cosine =
        1 +
        s * (-4.93480214f + s * (4.05870915f + s * (-1.33521195f + s * (0.234937068f - s * 0.024395932f))));
    const vuint sign = as_vuint(whole) << 31;
    const sine_cosine result = {as_vfloat(as_vuint(sine) ^ sign), as_vfloat(as_vuint(cosine) ^ sign)};
    return result;
}

/* atan2(off_axis, along), for a positive `off_axis`. */
INLINE vfloat angle_from_axis(vfloat off_axis, vfloat along)
{
    const float terms[] = {1.0f,           -0.333330367f, 0.19991872f,   -0.141977978f, 0.106183706f,
                           -0.0745685481f, 0.0421376235f, -0.015731249f, 0.00276628348f};
    const vfloat reach = absolute(along),
                 tangent = LESSER(off_axis, reach) * reciprocal_of(GREATER(off_axis, reach));
    vfloat series = terms[8];
    UNROLLED_FOR (i, 8)
        series = series * (tangent * tangent) + terms[7 - i];
    const vfloat acute = off_axis > reach ? M_PI_2_F - tangent * series : tangent * series;
    return along < 0 ? M_PI_F - acute : acute;
}
