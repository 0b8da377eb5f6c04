/* Smoothing one coordinate of a path, by least squares with a penalty on acceleration (Whittaker, 1923). */
#pragma once

#include <stdbool.h>

/* Continues the first `known` of `count` values along their smoothed trend. */
void climg_extrapolate(double *values, int known, int count, double stiffness);

/* The smooth path that starts with path[0] and path[1], follows the rest of `targets`, and is pushed back
 * wherever it strays from one by more than its `room`. With `starts_freely` it chooses its start too. */
void climg_follow(const double *targets, const double *room, int count, double stiffness, bool starts_freely,
                  double *path);
