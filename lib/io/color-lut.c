/* The public call that reads a LUT file. */
#include "core/error.h"
#include "io/file.h"
#include "io/lut-file.h"

static bool parse_file(void *file, const char *bytes, gsize size, GError **error)
{
    return climg_lut_file_parse(file, bytes, size, error);
}

ClimgColorLut *climg_color_lut_read(ClimgDevice *device, const char *path, GError **error)
{
    g_auto(ClimgLutFile) file = {0};
    if (!climg_given(device, error) || !climg_given(path, error) ||
        !climg_read_file(path, parse_file, &file, error))
        return NULL;
    return climg_color_lut_new(device, file.curves.points ? &file.curves : NULL,
                               file.cube.points ? &file.cube : NULL, error);
}
