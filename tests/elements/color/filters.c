#include "support/filters.h"

const Filter color_filters[] = {
    {"clbalance", "clbalance contrast=1.25 hue=0.25", .change = {"gamma", "1.5"}},
    {"clcolormap", "clcolormap low=20 high=200", .change = {"map", "viridis"}, .mistake = {"high", "20"}},
    {"clcvtcolor", "clcvtcolor", "format=BGRA", .change = {"space", "rgb-to-ycrcb"}},
    {"cldebayer", "cldebayer gains=\"1.5 1 1.25\"", .change = {"gamma", "2.2"},
     .mistake = {"color-matrix", "1 2 3"}},
    {"cltonemap", "cltonemap", .change = {"method", "clip"}, .tags = ",colorimetry=bt2100-pq"},
    {0},
};
