#include "support/filters.h"

const Filter geometry_filters[] = {
    {"clborder", "clborder left=3 right=2 top=2 border=reflect", .change = {"bottom", "5"},
     .regions = REGIONS_MOVED},
    {"clcrop", "clcrop left=-1 right=-1", "width=[1,21]", .change = {"left", "2"}, .regions = REGIONS_MOVED},
    {"clflip", "clflip video-direction=90r", .change = {"video-direction", "horiz"},
     .mistake = {"video-direction", "custom"}, .regions = REGIONS_MOVED},
    {"clpyrdown", "clpyrdown", .change = {"levels", "2"}, .regions = REGIONS_MOVED},
    {"clpyrup", "clpyrup", .change = {"levels", "2"}, .regions = REGIONS_MOVED},
    {"clremap", "clremap map-x=$DIR/first.npy", .change = {"map-x", "$DIR/second.npy"},
     .mistake = {"map-x", "$DIR/map-x-is-absent.npy"}, .regions = REGIONS_MOVED},
    {"clresize", "clresize add-borders=true", "width=29,height=19", .change = {"interpolation", "cubic"},
     .regions = REGIONS_MOVED},
    {"clwarpaffine", "clwarpaffine matrix=\"0.9 0.1 0.25 -0.1 0.9 0.5\"",
     .change = {"matrix", "1 0 2.5 0 1 1"}, .mistake = {"matrix", "1 0 0 0 1"}, .regions = REGIONS_MOVED},
    {"clwarpperspective", "clwarpperspective matrix=\"0.9 0.1 0.25 -0.1 0.9 0.5 0.002 0.001 1\"",
     .change = {"matrix", "1 0 2.5 0 1 1 0.001 0 1"}, .mistake = {"src-points", "0 0 1 1 2 2 3 3"},
     .regions = REGIONS_MOVED},
    {0},
};
