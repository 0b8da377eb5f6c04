/* Following a statistic of a stream's pictures on the device; see kernels/color/survey.h. */
#pragma once

#include "color/survey-args.h"
#include "core/launch.h"

/* For a picture of so many blocks. */
SurveyGrid climg_survey_grid(int blocks_across, int blocks_down);

/* The one 32FC4 pixel that carries a survey's figures from frame to frame. It starts as zeros. */
bool climg_survey_figures_alloc(ClimgImage *figures, ClimgDevice *device, GError **error);
