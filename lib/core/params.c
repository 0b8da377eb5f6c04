#include "core/params.h"
#include <math.h>
#include <string.h>

bool climg_take_params(void *params, const void *given, GError **error)
{
    if (!given)
        return true;
    const gsize known = *(const gsize *)params, size = *(const gsize *)given;
    if (size <= sizeof size)
        return climg_invalid(error, "The parameters did not start from their CLIMG_*_PARAMS_INIT");
    memcpy(params, given, MIN(size, known));
    return true;
}

bool climg_check_enum(int value, int last, const char *name, GError **error)
{
    return (value >= 0 && value <= last) || climg_invalid(error, "%s has the unknown value %d", name, value);
}

bool climg_check_range(double value, double lowest, double highest, const char *name, GError **error)
{
    if (value >= lowest && value <= highest)
        return true;
    char text[3][G_ASCII_DTOSTR_BUF_SIZE];
    const double numbers[] = {lowest, highest, value};
    for (int i = 0; i < 3; i++)
        g_ascii_formatd(text[i], sizeof text[i], "%.10g", numbers[i]);
    return climg_fail(error, value > highest ? CLIMG_ERROR_LIMIT : CLIMG_ERROR_INVALID,
                      "%s must be from %s to %s, not %s", name, text[0], text[1], text[2]);
}

bool climg_check_finite(const double *values, int count, const char *name, GError **error)
{
    if (!values)
        return climg_invalid(error, "%s is NULL", name);
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return climg_invalid(error, "%s holds a number that is not finite", name);
    return true;
}

bool climg_border_arg(ClimgBorderArg *arg, ClimgBorder rule, const double value[4], const ClimgImage *image,
                      GError **error)
{
    const ClimgDepthInfo *depth = climg_depth_info(image->depth);
    *arg = (ClimgBorderArg){.rule = (gint32)rule};
    for (int i = 0; i < image->channels; i++)
        arg->value[i] = image->depth == CLIMG_DEPTH_32F
                            ? (float)value[i]
                            : (float)fmin(fmax(value[i], depth->lowest), depth->highest);
    return climg_check_enum((int)rule, CLIMG_BORDER_WRAP, "border", error);
}
