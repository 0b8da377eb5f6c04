#pragma once

#include <climg/error.h>

/* Sets the error and is false, so that a check can end in `return climg_fail(...)`. */
#define climg_fail(error, code, ...) (g_set_error(error, CLIMG_ERROR, code, __VA_ARGS__), false)
#define climg_invalid(error, ...) climg_fail(error, CLIMG_ERROR_INVALID, __VA_ARGS__)

/* Whether a pointer argument is there. If not, the error names it. */
#define climg_given(pointer, error) ((pointer) || climg_invalid(error, "The argument `" #pointer "` is NULL"))
