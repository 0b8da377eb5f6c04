#pragma once

/* How many places of a picture a survey reads. */
#define SURVEY_PLACES 4096

/* The part of the way to each frame's own figure that a followed figure goes. */
#define EASING 0.125f

/* Cells that cover a picture evenly. Their sides are counted in the blocks that the survey reads. */
typedef struct {
    int columns, rows;
    float cell_width, cell_height;
} SurveyGrid;
