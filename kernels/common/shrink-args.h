/* What CLIMG_INTERPOLATION_AUTO does. */
#pragma once

/* Source pixels to an output pixel: below the first nothing is filtered, and from the second all is. */
#define LEAST_FILTERED_SHRINK 1.5f
#define WHOLLY_FILTERED_SHRINK 2.0f

/* In place of the channel that holds straight alpha. */
#define NO_ALPHA (-1)
