#include "ops/color/survey.h"
#include <math.h>

SurveyGrid climg_survey_grid(int blocks_across, int blocks_down)
{
    const int square = (int)sqrt(SURVEY_PLACES);
    const int columns = MIN(blocks_across, MAX(square, SURVEY_PLACES / blocks_down));
    const int rows = MIN(blocks_down, SURVEY_PLACES / columns);
    return (SurveyGrid){columns, rows, (float)blocks_across / (float)columns,
                        (float)blocks_down / (float)rows};
}

bool climg_survey_figures_alloc(ClimgImage *figures, ClimgDevice *device, GError **error)
{
    static const float zeros[4];
    return climg_image_alloc(figures, device, 1, 1, CLIMG_DEPTH_32F, 4, error) &&
           climg_image_write(figures, zeros, sizeof zeros, error);
}
