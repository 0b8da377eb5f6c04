#pragma once

#include <climg/error.h>

/* The finite numbers of a list in which spaces, commas, semicolons and brackets all separate, as an array of
 * double. NULL is an empty list. Errors name the list by `name`. */
GArray *climg_parse_numbers(const char *text, const char *name, GError **error);

/* For a list that must have `count` numbers, or none; `given` tells which. */
bool climg_parse_optional_numbers(const char *text, const char *name, guint count, double *numbers,
                                  bool *given, GError **error);
