/* Choosing a camera's R and P from what its picture covers. These take a mode that is fitted to the picture.
 */
#pragma once

#include "math/camera.h"

/* Gives both cameras of a posed pair their R and P, as cv::stereoRectify does with CALIB_ZERO_DISPARITY. */
void climg_rectify_pair(ClimgCameraMode *mode);

/* The P that shows only valid pixels at an `alpha` of 0 and all of the picture at 1, as
 * cv::getOptimalNewCameraMatrix gives it, or cv::stereoRectify for a pair. False if nothing is in view. */
bool climg_frame_by_alpha(const ClimgCameraMode *mode, ClimgProjection projection, double alpha,
                          ClimgMatrix *output);
