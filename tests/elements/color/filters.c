#include "support/filters.h"

const Filter color_filters[] = {
    {"clcvtcolor", "clcvtcolor", "format=BGRA", .change = {"space", "rgb-to-ycrcb"}},
    {"cltonemap", "cltonemap", .change = {"method", "clip"}, .tags = ",colorimetry=bt2100-pq"},
    {0},
};
