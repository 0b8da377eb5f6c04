/* The plugin's registered filters, for the suites that hold all of them to the same rules. */
#pragma once

#include "suite.h"

typedef enum {
    REGIONS_KEPT,
    REGIONS_MOVED,
} RegionFate;

typedef struct {
    const char *property, *value;
} Setting;

typedef struct {
    const char *name;
    const char *description; /* with properties that make it change the picture */
    const char *output;      /* what downstream must ask for, if anything */
    Setting change;          /* gives another picture */
    Setting mistake;         /* is within the property's range, but cannot be used; optional */
    RegionFate regions;
    const char *tags; /* further fields that the input's caps need, after its format; optional */
} Filter;

/* A suite with a case for each filter, named after it, which `fill` fills with tcase_add_filter_test(). The
 * tests find their filter with filter_get(__i__). */
Suite *suite_for_filters(const char *name, void (*fill)(TCase *tcase, int index));
#define tcase_add_filter_test(tcase, test, index) tcase_add_loop_test(tcase, test, index, (index) + 1)

/* Also writes the files that the filter's settings name. */
const Filter *filter_get(int index);
/* These write no files, and give NULL past the last. */
const Filter *filter_row(int index);
const char *filter_name(int index);
bool filter_can_be_mistaken(int index);

/* The formats of the sink template, or in the quick tier only the usual one and NV12. Free with g_strfreev().
 */
char **filter_formats(const Filter *filter);
/* RGBA if the filter takes it, or else its first format. */
const char *filter_usual_format(const Filter *filter);
/* RGBA, GRAY8 or a Bayer format. */
const char *filter_one_plane_format(const Filter *filter);
/* 40,000 pixels, or as many as leave the output within the limit. */
int filter_longest_strip(const Filter *filter);
