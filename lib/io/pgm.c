/* Netpbm's PGM, as text (P2) or binary (P5). Samples are taken as they are, not scaled by the maximum. */
#include "core/error.h"
#include "io/raster.h"

typedef struct {
    const guint8 *at, *end;
} Cursor;

static void skip_comment(Cursor *cursor)
{
    if (cursor->at < cursor->end && *cursor->at == '#')
        while (cursor->at < cursor->end && *cursor->at != '\n' && *cursor->at != '\r')
            cursor->at++;
}

static bool skip_to_word(Cursor *cursor)
{
    for (skip_comment(cursor); cursor->at < cursor->end && g_ascii_isspace(*cursor->at); skip_comment(cursor))
        cursor->at++;
    return cursor->at < cursor->end;
}

static bool read_number(Cursor *cursor, guint64 *number, GError **error)
{
    if (!skip_to_word(cursor))
        return climg_invalid(error, "it is truncated");
    for (*number = 0; cursor->at < cursor->end && g_ascii_isdigit(*cursor->at); cursor->at++)
        *number = MIN(*number * 10 + (*cursor->at - '0'), G_MAXUINT32);
    return cursor->at == cursor->end || g_ascii_isspace(*cursor->at) || *cursor->at == '#' ||
           climg_invalid(error, "it holds something other than a whole number from 0 up");
}

static bool read_text(ClimgRaster *raster, Cursor cursor, guint64 maximum, GError **error)
{
    for (int i = 0; i < raster->width * raster->height; i++) {
        guint64 value;
        if (!read_number(&cursor, &value, error))
            return false;
        if (value > maximum)
            return climg_invalid(error, "value %d is above the file's maximum of %d", i + 1, (int)maximum);
        raster->values[i] = (float)value;
    }
    return !skip_to_word(&cursor) ||
           climg_invalid(error, "it has more values than its size of %dx%d", raster->width, raster->height);
}

static bool read_binary(ClimgRaster *raster, Cursor cursor, gsize sample_bytes, GError **error)
{
    const gsize count = (gsize)raster->width * raster->height;
    skip_comment(&cursor);
    const gsize left = cursor.end - cursor.at, needed = count * sample_bytes;
    if (left <= needed)
        return climg_invalid(error, "it is truncated");

    /* One blank ends the header. The LF of a CRLF is told from a first sample of 10 by the file's length. */
    const bool crlf = left > needed + 1 && cursor.at[0] == '\r' && cursor.at[1] == '\n';
    const guint8 *sample = cursor.at + (crlf ? 2 : 1);
    cursor.at = sample + needed;
    for (gsize i = 0; i < count; i++, sample += sample_bytes)
        raster->values[i] = (float)(sample_bytes == 1 ? sample[0] : sample[0] << 8 | sample[1]);
    return !skip_to_word(&cursor) ||
           climg_invalid(error, "it has more data than its size of %dx%d", raster->width, raster->height);
}

bool climg_raster_parse_pgm(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error)
{
    Cursor cursor = {bytes + 2, bytes + size};
    guint64 width, height, maximum;
    if (!read_number(&cursor, &width, error) || !read_number(&cursor, &height, error) ||
        !read_number(&cursor, &maximum, error))
        return false;
    if (maximum < 1 || maximum > G_MAXUINT16)
        return climg_invalid(error, "its maximum value must be from 1 to 65535");

    const bool is_text = bytes[1] == '2';
    const gsize sample_bytes = is_text || maximum > G_MAXUINT8 ? 2 : 1;
    if (!climg_raster_alloc(raster, width, height, 1, (cursor.end - cursor.at) / sample_bytes, error))
        return false;
    raster->maximum = (float)maximum;
    raster->is_integer = true;
    return is_text ? read_text(raster, cursor, maximum, error)
                   : read_binary(raster, cursor, sample_bytes, error);
}
