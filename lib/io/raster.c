#include "io/raster.h"
#include "io/file.h"
#include "io/npz.h"
#include <climg/image.h>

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

/* Where the P of a PGM would be, after whatever an editor has put before it. */
static gsize first_word(const guint8 *bytes, gsize size)
{
    gsize start = climg_starts_with(bytes, size, CLIMG_BYTE_ORDER_MARK) ? strlen(CLIMG_BYTE_ORDER_MARK) : 0;
    while (start < size && g_ascii_isspace(bytes[start]))
        start++;
    return start;
}

static bool parse_pgm(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error)
{
    const gsize start = first_word(bytes, size);
    return climg_raster_parse_pgm(raster, bytes + start, size - start, error);
}

ClimgRasterParser climg_picture_parser(const void *bytes, gsize size)
{
    static const char tiff_starts[][4] = {"II*\0", "MM\0*", "II+\0", "MM\0+"};
    for (gsize i = 0; size >= 4 && i < G_N_ELEMENTS(tiff_starts); i++)
        if (memcmp(bytes, tiff_starts[i], 4) == 0)
            return climg_raster_parse_tiff;
    if (climg_starts_with(bytes, size, "\x89PNG"))
        return climg_raster_parse_png;
    const gsize start = first_word(bytes, size);
    const char *word = (const char *)bytes + start;
    return size - start >= 2 && g_ascii_toupper(word[0]) == 'P' && (word[1] == '2' || word[1] == '5')
               ? parse_pgm
               : NULL;
}

ClimgRasterParser climg_raster_parser(const void *bytes, gsize size)
{
    return climg_starts_with(bytes, size, "\x93NUMPY") ? climg_raster_parse_npy
                                                       : climg_picture_parser(bytes, size);
}

bool climg_raster_check_start(void *unused, const char *bytes, gsize size, GError **error)
{
    const ClimgRasterParser parse = climg_raster_parser(bytes, size);
    if (!parse)
        return climg_is_zip(bytes, size) || climg_check_text(bytes, size, error);
    /* Only the start has been read, which looks truncated, so errors other than a limit are ignored. */
    g_auto(ClimgRaster) raster = {0};
    g_autoptr(GError) found = NULL;
    if (parse(&raster, (const guint8 *)bytes, size, &found) || found->code != CLIMG_ERROR_LIMIT)
        return true;
    g_propagate_error(error, g_steal_pointer(&found));
    return false;
}

static bool parse_picture(void *raster, const char *bytes, gsize size, GError **error)
{
    const ClimgRasterParser parse = climg_picture_parser(bytes, size);
    return parse ? parse(raster, (const guint8 *)bytes, size, error)
                 : climg_invalid(error, "it is not a PNG, a PGM (P2 or P5) or a TIFF");
}

bool climg_raster_read_picture(ClimgRaster *raster, const char *path, GError **error)
{
    return climg_read_large_file(path, climg_raster_check_start, parse_picture, raster, error);
}
