/* PNG, through libpng. Samples are taken as they are stored: gamma and colour profiles are not applied. */
#include "core/error.h"
#include "io/lazy-library.h"
#include "io/raster.h"
#include <png.h>
#include <setjmp.h>
#include <string.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(png_create_info_struct) \
    X(png_create_read_struct) \
    X(png_destroy_read_struct) \
    X(png_get_bit_depth) \
    X(png_get_channels) \
    X(png_get_error_ptr) \
    X(png_get_image_height) \
    X(png_get_image_width) \
    X(png_read_end) \
    X(png_read_info) \
    X(png_read_row) \
    X(png_read_update_info) \
    X(png_set_expand) \
    X(png_set_interlace_handling) \
    X(png_set_keep_unknown_chunks) \
    X(png_set_read_fn) \
    X(png_set_user_limits)
/* clang-format on */
CLIMG_LAZY_LIBRARY(libpng, FUNCTIONS, "libpng16.so.16");

/* Deflate shrinks data by at most 1032, and a pixel takes at least one bit. */
#define MOST_PIXELS_PER_BYTE (1032 * 8)

typedef struct {
    const guint8 *at, *end;
    GError **error;
    jmp_buf escape;
} Source;

static void on_error(png_structp png, const char *message)
{
    Source *source = libpng.png_get_error_ptr(png);
    g_set_error(source->error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "it is a damaged PNG: %s", message);
    longjmp(source->escape, 1);
}

/* Warnings are about chunks that do not change the samples. */
static void on_warning(png_structp png, const char *message)
{
}

static void on_read(png_structp png, png_bytep bytes, size_t count)
{
    Source *source = libpng.png_get_error_ptr(png);
    if (count > (size_t)(source->end - source->at))
        on_error(png, "it is truncated");
    memcpy(bytes, source->at, count);
    source->at += count;
}

/* A row was decoded into the start of its own floats, so it is widened from its end. */
static void widen_row(float *row, gsize count, bool is_16_bit)
{
    const guint8 *bytes = (const guint8 *)row;
    for (gsize i = count; i-- > 0;)
        row[i] = (float)(is_16_bit ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i]);
}

static bool decode(ClimgRaster *raster, png_structp png, png_infop info, gsize size, GError **error)
{
    libpng.png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours are lower, and are named */
    libpng.png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skips text and profiles */
    libpng.png_read_info(png, info);
    const guint64 width = libpng.png_get_image_width(png, info),
                  height = libpng.png_get_image_height(png, info);
    if (!climg_raster_check_size(width, height, 1, error))
        return false;

    libpng.png_set_expand(png);
    const int passes = libpng.png_set_interlace_handling(png);
    libpng.png_read_update_info(png, info);
    const int channels = libpng.png_get_channels(png, info);
    if (!climg_raster_alloc(raster, width, height, channels, (guint64)size * MOST_PIXELS_PER_BYTE * channels,
                            error))
        return false;

    const bool is_16_bit = libpng.png_get_bit_depth(png, info) == 16;
    const gsize row_size = width * channels;
    for (int pass = 0; pass < passes; pass++)
        for (gsize y = 0; y < height; y++)
            libpng.png_read_row(png, (png_bytep)(raster->values + y * row_size), NULL);
    libpng.png_read_end(png, NULL);
    for (gsize y = 0; y < height; y++)
        widen_row(raster->values + y * row_size, row_size, is_16_bit);
    raster->is_integer = true;
    raster->maximum = is_16_bit ? G_MAXUINT16 : G_MAXUINT8;
    return true;
}

static bool decode_or_escape(ClimgRaster *raster, png_structp png, png_infop info, Source *source)
{
    if (setjmp(source->escape))
        return false;
    libpng.png_set_read_fn(png, source, on_read);
    return decode(raster, png, info, source->end - source->at, source->error);
}

bool climg_raster_parse_png(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error)
{
    if (!climg_lazy_library_load(&libpng_library, error))
        return false;
    Source source = {bytes, bytes + size, error};
    png_structp png = libpng.png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = libpng.png_create_info_struct(png);
    const bool decoded = info ? decode_or_escape(raster, png, info, &source)
                              : climg_fail(error, CLIMG_ERROR_LIMIT, "there is not enough memory for it");
    libpng.png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}
