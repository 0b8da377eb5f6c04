/* TIFF, through libtiff: one gray or RGB page of integers or floats, in strips or tiles. */
#include "core/error.h"
#include "io/lazy-library.h"
#include "io/raster.h"
#include "io/samples.h"
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(TIFFClientOpenExt) \
    X(TIFFClose) \
    X(TIFFComputeStrip) \
    X(TIFFComputeTile) \
    X(TIFFGetFieldDefaulted) \
    X(TIFFIsTiled) \
    X(TIFFLastDirectory) \
    X(TIFFOpenOptionsAlloc) \
    X(TIFFOpenOptionsFree) \
    X(TIFFOpenOptionsSetErrorHandlerExtR) \
    X(TIFFOpenOptionsSetWarningHandlerExtR) \
    X(TIFFReadEncodedStrip) \
    X(TIFFReadEncodedTile)
/* clang-format on */
CLIMG_LAZY_LIBRARY(libtiff, FUNCTIONS, "libtiff.so.6");

/* More than LZW and deflate can reach. */
#define MOST_SAMPLES_PER_BYTE 4096

typedef struct {
    const guint8 *bytes;
    toff_t size, at;
    char fault[100]; /* the first */
} Source;

static tmsize_t on_read(thandle_t handle, void *to, tmsize_t wanted)
{
    Source *source = handle;
    const toff_t from = MIN(source->at, source->size), count = MIN((toff_t)wanted, source->size - from);
    memcpy(to, source->bytes + from, count);
    source->at += count;
    return (tmsize_t)count;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence)
{
    Source *source = handle;
    return source->at = offset + (whence == SEEK_CUR ? source->at : whence == SEEK_END ? source->size : 0);
}

static toff_t on_size(thandle_t handle)
{
    return ((Source *)handle)->size;
}

static int on_close(thandle_t handle)
{
    return 0;
}

/* A warning has no source. */
G_GNUC_PRINTF(4, 0)
static int on_message(TIFF *tiff, void *handle, const char *module, const char *format, va_list values)
{
    Source *source = handle;
    if (source && !*source->fault)
        g_vsnprintf(source->fault, sizeof source->fault, format, values);
    return 1;
}

static bool refuse_damage(const Source *source, GError **error)
{
    g_autofree char *fault = g_utf8_make_valid(source->fault, -1);
    return climg_invalid(error, "it is a truncated or damaged TIFF%s%s", *fault ? ": " : "", fault);
}

static guint32 long_field(TIFF *tiff, guint32 tag)
{
    guint32 value = 0;
    libtiff.TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static int short_field(TIFF *tiff, guint32 tag)
{
    guint16 value = 0;
    libtiff.TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* A strip is a tile as wide as the picture. */
typedef struct {
    ClimgSampleType type;
    bool is_tiled;
    gsize width, height;
    int channels; /* 1 if each has tiles of its own */
} Tiles;

static bool read_type(TIFF *tiff, ClimgSampleType *type, GError **error)
{
    const int bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE),
              format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    const int photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC),
              channels = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    if (format < SAMPLEFORMAT_UINT || format > SAMPLEFORMAT_IEEEFP ||
        (bits != 16 && bits != 32 && bits != 64 && (bits != 8 || format == SAMPLEFORMAT_IEEEFP)))
        return climg_invalid(error, "its TIFF samples must be integers or floats of 8, 16, 32 or 64 bits");
    if ((photometric != PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_RGB) || channels < 1 ||
        channels > 4)
        return climg_invalid(error, "its TIFF colours must be gray or RGB, in at most 4 channels");
    if (short_field(tiff, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT)
        return climg_invalid(error, "a TIFF orientation other than top-left is not supported");
    *type = (ClimgSampleType){"uif"[format - SAMPLEFORMAT_UINT], bits / 8, G_BYTE_ORDER == G_BIG_ENDIAN};
    return libtiff.TIFFLastDirectory(tiff) ||
           climg_invalid(error, "a TIFF of several pages is not supported");
}

static bool read_tile(TIFF *tiff, const Tiles *tiles, guint32 left, guint32 top, int plane, guint8 *buffer,
                      ClimgRaster *raster)
{
    const gsize columns = MIN(tiles->width, raster->width - left),
                rows = MIN(tiles->height, raster->height - top);
    const gsize row_size = tiles->width * tiles->channels * tiles->type.bytes;
    const tmsize_t size = (tmsize_t)(rows * row_size);
    if ((tiles->is_tiled ? libtiff.TIFFReadEncodedTile(
                               tiff, libtiff.TIFFComputeTile(tiff, left, top, 0, plane), buffer, size)
                         : libtiff.TIFFReadEncodedStrip(tiff, libtiff.TIFFComputeStrip(tiff, top, plane),
                                                        buffer, size)) != size)
        return false;
    for (gsize y = 0; y < rows; y++) {
        const guint8 *sample = buffer + y * row_size;
        float *pixel = raster->values + ((top + y) * raster->width + left) * raster->channels + plane;
        for (gsize x = 0; x < columns; x++, pixel += raster->channels)
            for (int c = 0; c < tiles->channels; c++, sample += tiles->type.bytes)
                pixel[c] = (float)climg_sample_value(sample, tiles->type);
    }
    return true;
}

static bool read_tiles(TIFF *tiff, const Tiles *tiles, guint8 *buffer, ClimgRaster *raster)
{
    for (int plane = 0; plane < raster->channels; plane += tiles->channels)
        for (gsize top = 0; top < (gsize)raster->height; top += tiles->height)
            for (gsize left = 0; left < (gsize)raster->width; left += tiles->width)
                if (!read_tile(tiff, tiles, left, top, plane, buffer, raster))
                    return false;
    return true;
}

static bool decode(ClimgRaster *raster, TIFF *tiff, const Source *source, GError **error)
{
    const guint64 room = source->size * MOST_SAMPLES_PER_BYTE;
    Tiles tiles = {.is_tiled = libtiff.TIFFIsTiled(tiff)};
    if (!read_type(tiff, &tiles.type, error) ||
        !climg_raster_alloc(raster, long_field(tiff, TIFFTAG_IMAGEWIDTH),
                            long_field(tiff, TIFFTAG_IMAGELENGTH), short_field(tiff, TIFFTAG_SAMPLESPERPIXEL),
                            room, error))
        return false;
    raster->is_integer = tiles.type.kind != 'f';
    raster->maximum =
        raster->is_integer ? (float)(ldexp(1, 8 * tiles.type.bytes - (tiles.type.kind == 'i')) - 1) : 1;

    tiles.width = tiles.is_tiled ? long_field(tiff, TIFFTAG_TILEWIDTH) : (gsize)raster->width;
    tiles.height = long_field(tiff, tiles.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    tiles.channels = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : raster->channels;
    const guint64 count = tiles.width * MIN(tiles.height, (gsize)raster->height) * tiles.channels;
    guint8 *buffer =
        count <= MIN(room, G_MAXINT32 / sizeof(float)) ? g_try_malloc0(count * tiles.type.bytes) : NULL;
    if (!buffer)
        return climg_invalid(error, "its TIFF tiles are empty or too large");
    const bool is_read = read_tiles(tiff, &tiles, buffer, raster);
    g_free(buffer);
    return is_read || refuse_damage(source, error);
}

bool climg_raster_parse_tiff(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error)
{
    if (!climg_lazy_library_load(&libtiff_library, error))
        return false;
    Source source = {bytes, size};
    TIFFOpenOptions *options = libtiff.TIFFOpenOptionsAlloc();
    libtiff.TIFFOpenOptionsSetErrorHandlerExtR(options, on_message, &source);
    libtiff.TIFFOpenOptionsSetWarningHandlerExtR(options, on_message, NULL);
    TIFF *tiff = libtiff.TIFFClientOpenExt("TIFF", "rm", &source, on_read, on_read, on_seek, on_close,
                                           on_size, NULL, NULL, options);
    libtiff.TIFFOpenOptionsFree(options);
    if (!tiff)
        return refuse_damage(&source, error);
    const bool decoded = decode(raster, tiff, &source, error);
    libtiff.TIFFClose(tiff);
    return decoded;
}
