#include "support/filters.h"

const Filter filter_filters[] = {
    {"clblur", "clblur kernel-width=3 sigma=1.5", .change = {"sigma", "0.5"},
     .mistake = {"kernel-width", "4"}},
    {"clfilter2d", "clfilter2d kernel=\"1 2 1 0 4 0 1 2 3\" normalize=true", .change = {"delta", "20"},
     .mistake = {"kernel", "1 2 3"}},
    {"cllaplacian", "cllaplacian", .change = {"scale", "0.25"}, .mistake = {"aperture-size", "4"}},
    {"clmorphology", "clmorphology shape=cross", .change = {"iterations", "2"},
     .mistake = {"kernel-width", "300"}},
    {"clredact", "clredact units=fraction rectangles=\"-0.75 -0.75 1 1\"", .change = {"margin", "3"}},
    {"clsharpen", "clsharpen", .change = {"amount", "0.25"}},
    {"clsobel", "clsobel", .change = {"scale", "0.25"}, .mistake = {"aperture-size", "4"}},
    {0},
};
