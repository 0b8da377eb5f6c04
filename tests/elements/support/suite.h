/* What every suite includes. */
#pragma once

#include "picture.h"
#include "pipeline.h"
#include "rig.h"
#include "scratch.h"
#include <climg/climg.h>
#include <gst/check/gstcheck.h>

/* Whether only the quick tier is wanted, as by a plain ./dev test. */
bool suite_is_quick(void);

/* Runs `test` once for each row of `table`, with the row's index in __i__. The quick tier has the first row.
 */
#define tcase_add_table_test(tcase, test, table) \
    tcase_add_loop_test(tcase, test, 0, suite_is_quick() ? 1 : G_N_ELEMENTS(table))

/* A case whose tests must release every OpenCL object. With the second, each opens the elements' device
 * first, so that kernels and counters outlive an element. That happens after libcheck's fork, which OpenCL
 * drivers do not survive. */
TCase *suite_add_deviceless_case(Suite *suite, const char *name);
TCase *suite_add_case(Suite *suite, const char *name);

guint64 device_counter(ClimgCounter counter);
/* 1 where a frame is copied to reach the device, and 0 where the two share memory. */
int copies_per_transfer(void);
