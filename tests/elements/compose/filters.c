#include "support/filters.h"

const Filter compose_filters[] = {
    {"cloverlay", "cloverlay location=$DIR/logo.pgm alpha=0.75", .change = {"alpha", "0.25"},
     .mistake = {"location", "$DIR/missing.png"}},
    {0},
};
