/* Numbers as binary files store them. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

typedef struct {
    char kind; /* as in NumPy: f, i or u */
    int bytes; /* 1, 2, 4 or 8 */
    bool big_endian;
} ClimgSampleType;

static inline guint64 climg_read_unsigned(const guint8 *bytes, int count, bool big_endian)
{
    guint64 value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    return value;
}

static inline double climg_half_float(guint64 bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                       : ldexp(fraction + (exponent ? 1024 : 0), MAX(exponent, 1) - 25);
    return bits & 0x8000 ? -size : size;
}

static inline double climg_sample_value(const guint8 *bytes, ClimgSampleType type)
{
    const guint64 bits = climg_read_unsigned(bytes, type.bytes, type.big_endian),
                  sign = (guint64)1 << (8 * type.bytes - 1);
    if (type.kind != 'f')
        return type.kind == 'i' ? (double)(gint64)((bits ^ sign) - sign) : (double)bits;
    const union {
        guint32 bits;
        float value;
    } narrow = {(guint32)bits};
    const union {
        guint64 bits;
        double value;
    } wide = {bits};
    return type.bytes == 8 ? wide.value : type.bytes == 4 ? narrow.value : climg_half_float(bits);
}
