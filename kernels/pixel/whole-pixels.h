/* Runs of pixels as integers. A 32F sample is its bits. */
#include "common/image.h"

typedef struct {
    vint channel[4];
} whole_pixels;

INLINE int lowest_sample(const image im)
{
    return im.depth == CLIMG_DEPTH_16S ? -32768 : 0;
}

/* The value of a sample that has no other bits around it. */
INLINE vint whole_value(const image im, vuint bits)
{
    return im.depth == CLIMG_DEPTH_16S ? as_vint(bits << 16) >> 16 : as_vint(bits >> low_bits(im));
}

INLINE whole_pixels load_whole_pixels(const image im, int x, int y)
{
    vuint samples[MOST_VECTORS];
    read_units(pixel_address(im, x, y), sample_bytes(im), im.channels, im.alignment, samples);
    whole_pixels values;
    FOR_EACH_CHANNEL (c, im) {
        vuint bits;
        FOR_EACH_LANE (i)
            LANE(uint, bits, i) = LANE(uint, samples, i * im.channels + c);
        values.channel[c] = whole_value(im, bits);
    }
    return values;
}

INLINE void store_whole_pixels(const image im, int x, int y, whole_pixels values)
{
    vuint samples[MOST_VECTORS];
    FOR_EACH_CHANNEL (c, im) {
        const vuint bits = as_vuint(values.channel[c]) << low_bits(im) & low_bytes(sample_bytes(im));
        FOR_EACH_LANE (i)
            LANE(uint, samples, i * im.channels + c) = LANE(uint, bits, i);
    }
    write_some_units(pixel_address(im, x, y), sample_bytes(im), im.channels, im.alignment, samples,
                     (im.width - x) * im.channels);
}
