#include "support/filters.h"

/* The shared suites expect one result at once for each frame, whatever came before it. test-history.c has the
 * rest. */
const Filter temporal_filters[] = {
    {"cldeinterlace", "cldeinterlace mode=interlaced method=linear fields=top",
     .change = {"fields", "bottom"}},
    {"cldenoise", "cldenoise strength=40", .change = {"strength", "80"}},
    {"clstabilize", "clstabilize look-ahead=0 crop=0.3", .change = {"crop", "0.4"}, .regions = REGIONS_MOVED},
    {0},
};
