#include "io/raster.h"
#include "io/file.h"
#include <climg/image.h>
#include <string.h>

bool climg_raster_check_size(guint64 width, guint64 height, int channels, GError **error)
{
    if (width == 0 || height == 0)
        return climg_invalid(error, "it is empty");
    if (width > CLIMG_MAX_SIDE || height > CLIMG_MAX_SIDE)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "a side is above the limit of %d", CLIMG_MAX_SIDE);
    return width * height * channels * sizeof(float) <= G_MAXINT32 ||
           climg_fail(error, CLIMG_ERROR_LIMIT, "it is above the limit of 2 GiB");
}

bool climg_raster_alloc(ClimgRaster *raster, guint64 width, guint64 height, int channels, guint64 room,
                        GError **error)
{
    if (!climg_raster_check_size(width, height, channels, error))
        return false;
    const guint64 count = width * height * channels;
    if (count > room)
        return climg_invalid(error, "it is truncated: too short for its size of %dx%d", (int)width,
                             (int)height);

    *raster = (ClimgRaster){(int)width, (int)height, channels, g_try_new(float, count)};
    return raster->values || climg_fail(error, CLIMG_ERROR_LIMIT, "there is not enough memory for it");
}

void climg_raster_clear(ClimgRaster *raster)
{
    g_clear_pointer(&raster->values, g_free);
}

static bool starts_with(const guint8 *bytes, gsize size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static bool parse_picture(void *raster, const char *text, gsize size, GError **error)
{
    const guint8 *bytes = (const guint8 *)text;
    if (starts_with(bytes, size, "\x89PNG"))
        return climg_raster_parse_png(raster, bytes, size, error);
    gsize start = starts_with(bytes, size, "\xEF\xBB\xBF") ? 3 : 0;
    while (start < size && g_ascii_isspace(bytes[start]))
        start++;
    if (size - start >= 2 && g_ascii_toupper((char)bytes[start]) == 'P' &&
        (bytes[start + 1] == '2' || bytes[start + 1] == '5'))
        return climg_raster_parse_pgm(raster, bytes + start, size - start, error);
    return climg_invalid(error, "it is neither a PNG nor a PGM (P2 or P5)");
}

bool climg_raster_parse(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error)
{
    return starts_with(bytes, size, "\x93NUMPY") ? climg_raster_parse_npy(raster, bytes, size, error)
                                                 : parse_picture(raster, (const char *)bytes, size, error);
}

static bool parse_file(void *raster, const char *bytes, gsize size, GError **error)
{
    return climg_raster_parse(raster, (const guint8 *)bytes, size, error);
}

/* The start of a file is a truncated file, so only a size above the limits counts against it. */
static bool check_start(void *unused, const char *bytes, gsize size, GError **error)
{
    g_auto(ClimgRaster) raster = {0};
    g_autoptr(GError) found = NULL;
    if (parse_file(&raster, bytes, size, &found) || found->code != CLIMG_ERROR_LIMIT)
        return true;
    g_propagate_error(error, g_steal_pointer(&found));
    return false;
}

bool climg_raster_read(ClimgRaster *raster, const char *path, GError **error)
{
    return climg_read_large_file(path, check_start, parse_file, raster, error);
}

bool climg_raster_read_picture(ClimgRaster *raster, const char *path, GError **error)
{
    return climg_read_large_file(path, check_start, parse_picture, raster, error);
}
