#pragma once

#include <climg/error.h>

/* Sets the error and is false, so that a check can end in `return gst_climg_fail(...)`. */
#define gst_climg_fail(error, code, ...) (g_set_error(error, CLIMG_ERROR, code, __VA_ARGS__), false)
#define gst_climg_invalid(error, ...) gst_climg_fail(error, CLIMG_ERROR_INVALID, __VA_ARGS__)
#define gst_climg_given(pointer, error) \
    ((pointer) || gst_climg_invalid(error, "The argument `" #pointer "` is NULL"))
