/* Rotations as vectors along their axis, as long as their angle in radians. */
#pragma once

#include "math/matrix.h"

static inline double climg_vector_length(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

/* Rodrigues' formula, for `share` of the rotation. */
static inline ClimgMatrix climg_rotation_from_vector(const double vector[3], double share)
{
    const double length = climg_vector_length(vector), angle = length * share;
    ClimgMatrix rotation = climg_matrix_scaling(1, 0, 1, 0);
    for (int i = 0; length > 0 && i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double along = vector[i] / length, both = along * vector[j] / length * (1 - cos(angle));
        rotation.m[i][i] = cos(angle) + along * along * (1 - cos(angle));
        rotation.m[i][j] = both - vector[k] / length * sin(angle);
        rotation.m[j][i] = both + vector[k] / length * sin(angle);
    }
    return rotation;
}

/* For a rotation of less than half a turn. */
static inline void climg_rotation_to_vector(ClimgMatrix r, double vector[3])
{
    const double skew[3] = {r.m[2][1] - r.m[1][2], r.m[0][2] - r.m[2][0], r.m[1][0] - r.m[0][1]};
    const double length = climg_vector_length(skew),
                 angle = atan2(length, r.m[0][0] + r.m[1][1] + r.m[2][2] - 1);
    for (int i = 0; i < 3; i++)
        vector[i] = length > 0 ? skew[i] / length * angle : 0;
}

/* Each row of a rotation is the cross product of the other two. */
static inline bool climg_is_rotation(ClimgMatrix r, double slack)
{
    bool is_rotation = fabs(climg_vector_length(r.m[0]) - 1) < slack;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const double *a = r.m[(i + 1) % 3], *b = r.m[(i + 2) % 3];
            const double cross = a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
            is_rotation = is_rotation && fabs(cross - r.m[i][j]) < slack;
        }
    return is_rotation;
}
