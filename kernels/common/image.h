/* Images, and their values as floats. A run of `samples` ignores channels, which suits what treats them all
 * alike; a run of `pixels` has a vector for each channel. A run starts inside its row, at a multiple of
 * LANES unless the image is unaligned(), and what lies past the row's end is not stored. */
#include "common/memory.h"
#include "common/shape.h"
#include <climg/image.h>

typedef struct {
    global uchar *bytes;
    int stride, width, height;
    int depth, channels, alignment; /* known at compile time */
} image;

typedef struct {
    vfloat channel[4];
} pixels;

#define DEPTH_OF(name) (name##_TYPE & 15)
#define CHANNELS_OF(name) (name##_TYPE >> 4 & 15)
#define ALIGNMENT_OF(name) (name##_TYPE >> 8)
#define IMAGE_ARG(name) global uchar *name##_bytes, const int4 name##_view
#define IMAGE(name) \
    make_image(name##_bytes, name##_view, DEPTH_OF(name), CHANNELS_OF(name), ALIGNMENT_OF(name))
/* PoCL can learn an image's type too late to unroll a loop by it, so these loops have a literal bound. */
#define UNROLLED_UP_TO(i, count, most) \
    UNROLLED_FOR (i, most)             \
        if (i >= (count)) {            \
        } else
#define FOR_EACH_CHANNEL(c, im) UNROLLED_UP_TO (c, (im).channels, 4)

INLINE image make_image(global uchar *buffer, int4 view, const int depth, const int channels,
                        const int alignment)
{
    const image im = {buffer + view.x, view.y, view.z, view.w, depth, channels, alignment};
    return im;
}

INLINE int sample_bytes(const image im)
{
    return im.depth == CLIMG_DEPTH_8U                                   ? 1
           : im.depth == CLIMG_DEPTH_64S || im.depth == CLIMG_DEPTH_64F ? 8
           : im.depth == CLIMG_DEPTH_32F || im.depth == CLIMG_DEPTH_32S ? 4
                                                                        : 2;
}

/* The zeros below a sample's value. */
INLINE int low_bits(const image im)
{
    return im.depth == CLIMG_DEPTH_10U_HIGH ? 6 : im.depth == CLIMG_DEPTH_12U_HIGH ? 4 : 0;
}

/* Of an integer depth of up to 16 bits. */
INLINE int highest_sample(const image im)
{
    return im.depth == CLIMG_DEPTH_8U    ? 255
           : im.depth == CLIMG_DEPTH_16S ? 32767
           : im.depth == CLIMG_DEPTH_10U ? 1023
                                         : 65535 >> low_bits(im);
}

INLINE int pixel_bytes(const image im)
{
    return sample_bytes(im) * im.channels;
}

INLINE int row_samples(const image im)
{
    return im.width * im.channels;
}

/* The same bytes, with each sample as a pixel. */
INLINE image as_samples(image im)
{
    im.width = row_samples(im);
    im.channels = 1;
    return im;
}

/* The same image, for runs that start at any pixel. */
INLINE image unaligned(image im)
{
    im.alignment = common_alignment(im.alignment, pixel_bytes(im));
    return im;
}

INLINE global uchar *pixel_address(const image im, int x, int y)
{
    return im.bytes + (y * im.stride + x * pixel_bytes(im));
}

/* The value of the sample in the low bits. */
INLINE vfloat decode(const image im, vuint bits)
{
    if (im.depth == CLIMG_DEPTH_32F)
        return as_vfloat(bits);
    bits &= low_bytes(sample_bytes(im));
    bits >>= low_bits(im);
#if GPU
    /* A GPU converts at an eighth of the rate at which it adds. */
    const uint sign = im.depth == CLIMG_DEPTH_16S ? 0x8000 : 0;
    return as_vfloat(bits ^ (as_uint(0x1p23f) | sign)) - (0x1p23f + sign);
#else
    return CONVERT(float, im.depth == CLIMG_DEPTH_16S ? as_vint(bits << 16) >> 16 : as_vint(bits));
#endif
}

/* The value of the sample that starts `byte` bytes into each word. */
INLINE vfloat decode_at(const image im, vuint words, const int byte)
{
#if GPU
    if (im.depth == CLIMG_DEPTH_8U) {
        FOR_EACH_LANE (i)
            LANE(uint, words, i) = byte_as_biased_float(LANE(uint, words, i), byte);
        return as_vfloat(words) - 0x1p23f;
    }
#endif
    return decode(im, words >> 8 * byte);
}

/* Rounds to nearest, ties to even. The value must be in range: see saturate(). */
INLINE vuint encode(const image im, vfloat value)
{
    if (im.depth == CLIMG_DEPTH_32F)
        return as_vuint(value);
    const vuint rounded = as_vuint(value + ROUNDING_BIAS);
    return rounded << low_bits(im) & low_bytes(sample_bytes(im));
}

/* Makes encode() round a tie up, for a value that is a whole number of 256ths. */
INLINE vfloat tip_ties_up(const image im, vfloat value)
{
    if (sample_bytes(im) == 2) /* a float has no bit to spare */
        return CONVERT(float, floor_to_int(value + 0.5f));
    return im.depth == CLIMG_DEPTH_8U ? value + 0x1p-9f : value;
}

INLINE vfloat saturate(const image im, vfloat value)
{
    if (im.depth == CLIMG_DEPTH_32F)
        return value;
    return limit(value, im.depth == CLIMG_DEPTH_16S ? -32768 : 0, highest_sample(im));
}

INLINE pixels saturate_pixels(const image im, pixels values)
{
    FOR_EACH_CHANNEL (c, im)
        values.channel[c] = saturate(im, values.channel[c]);
    return values;
}

INLINE vfloat load_samples(const image im, int x, int y)
{
    vuint bits;
#if GPU && LANES % 4 == 0
    if (im.depth == CLIMG_DEPTH_8U) {
        uint words[LANES / 4];
        read_words(pixel_address(as_samples(im), x, y), LANES, im.alignment, words);
        FOR_EACH_LANE (i)
            LANE(uint, bits, i) = byte_as_biased_float(words[i / 4], i % 4);
        return as_vfloat(bits) - 0x1p23f;
    }
#endif
    read_units(pixel_address(as_samples(im), x, y), sample_bytes(im), 1, im.alignment, &bits);
    return decode(im, bits);
}

/* Stores `count` runs, from a multiple of their whole length. */
INLINE void store_samples(const image im, int x, int y, const int count, const vfloat *values)
{
    vuint bits[MOST_VECTORS];
    UNROLLED_FOR (i, count)
        bits[i] = encode(im, values[i]);
    write_some_units(pixel_address(as_samples(im), x, y), sample_bytes(im), count, im.alignment, bits,
                     row_samples(im) - x);
}

/* A pixel moves as one unit if it fits in a lane, and otherwise as several. */
INLINE int unit_bytes(const image im)
{
    return pixel_bytes(im) <= 4 ? pixel_bytes(im) : common_alignment(pixel_bytes(im), 4);
}

INLINE int pixel_units(const image im)
{
    return pixel_bytes(im) / unit_bytes(im);
}

/* The pixel that starts `skipped` bytes into units of `size` bytes. */
INLINE pixels unpack(const image im, const vuint *units, const int size, const int skipped)
{
    pixels values;
    FOR_EACH_CHANNEL (c, im) {
        const int byte = skipped + c * sample_bytes(im);
        values.channel[c] = decode_at(im, units[byte / size], byte % size);
    }
    return values;
}

/* A run of pixels as the units that hold them. */
typedef struct {
    vuint units[MOST_VECTORS];
} encoded;

#define FOR_EACH_UNIT(u, im) UNROLLED_UP_TO (u, pixel_units(im), MOST_VECTORS)

/* The pixel that each lane's words start with. */
INLINE encoded first_pixel(const image im, const vuint *words)
{
    encoded run = {{0}};
    FOR_EACH_UNIT (u, im) {
        const int byte = u * unit_bytes(im);
        run.units[u] = words[byte / 4] >> 8 * (byte % 4) & low_bytes(unit_bytes(im));
    }
    return run;
}

INLINE encoded load_encoded(const image im, int x, int y)
{
    const int count = pixel_units(im);
    vuint interleaved[MOST_VECTORS];
    read_units(pixel_address(im, x, y), unit_bytes(im), count, im.alignment, interleaved);
    encoded run;
    FOR_EACH_UNIT (u, im)
        FOR_EACH_LANE (i)
            LANE(uint, run.units[u], i) = LANE(uint, interleaved, i * count + u);
    return run;
}

INLINE pixels load_pixels(const image im, int x, int y)
{
    const encoded run = load_encoded(im, x, y);
    return unpack(im, run.units, unit_bytes(im), 0);
}

INLINE encoded encode_pixels(const image im, pixels values)
{
    encoded run = {{0}};
    FOR_EACH_CHANNEL (c, im) {
        const int byte = c * sample_bytes(im);
        run.units[byte / unit_bytes(im)] |= encode(im, values.channel[c]) << 8 * (byte % unit_bytes(im));
    }
    return run;
}

INLINE void store_encoded(const image im, int x, int y, encoded run)
{
    const int count = pixel_units(im);
    vuint interleaved[MOST_VECTORS];
    FOR_EACH_UNIT (u, im)
        FOR_EACH_LANE (i)
            LANE(uint, interleaved, i * count + u) = LANE(uint, run.units[u], i);
    write_some_units(pixel_address(im, x, y), unit_bytes(im), count, im.alignment, interleaved,
                     (im.width - x) * count);
}

INLINE void store_pixels(const image im, int x, int y, pixels values)
{
    store_encoded(im, x, y, encode_pixels(im, values));
}

#define MOST_NEIGHBOURS 8

/* For each lane, `count` neighbouring pixels from its own position, which must all be inside the image. */
INLINE void gather_neighbours(const image im, vint x, vint y, const int count, pixels *values)
{
    vuint words[4 * MOST_NEIGHBOURS];
    gather_words(im.bytes, y * im.stride + x * pixel_bytes(im), count * pixel_bytes(im),
                 unaligned(im).alignment, words);
    UNROLLED_FOR (i, count)
        values[i] = unpack(im, words, 4, i * pixel_bytes(im));
}

INLINE pixels gather_pixels(const image im, vint x, vint y)
{
    pixels values;
    gather_neighbours(im, x, y, 1, &values);
    return values;
}
