/* A small unsharp mask of bytes, for a GPU. An item takes a strip of LANES pixels across, blurs each row of
 * it, and carries the results down in registers. Rows are whole strips. */
#include "common/border.h"
#include "common/halo.h"
#include "filter/unsharp.h"

#define CHANNELS CHANNELS_OF(src)
#define ROWS 16
#define SOURCE_ROWS (ROWS + 2 * USUAL_RADIUS)
#define ROWS_AHEAD 3 /* by which loads lead the arithmetic */
#define HALO 4       /* pixels on each side, which are whole words */
#define ROW_WORDS ((LANES + 2 * HALO) * CHANNELS / 4)

INLINE void load_row(const image in, int x, int y, uint words[ROW_WORDS])
{
    const global uchar *at =
        pixel_address(in, x, max(mirror_index(CLIMG_BORDER_REFLECT_101, y, in.height), 0));
    read_words_with_halo(at, x == 0, LANES * CHANNELS, HALO * CHANNELS, in.alignment, words);
}

/* `pixel` counts from the strip's first. */
INLINE float sample_of(const uint *words, const int pixel, const int c)
{
    const int byte = (HALO + pixel) * CHANNELS + c;
    return as_float(byte_as_biased_float(words[byte / 4], byte % 4)) - 0x1p23f;
}

/* A run of one channel, `shift` pixels to the right of the strip and reflected at the row's ends. */
INLINE vfloat shifted_run(const uint *words, const int c, const int shift, bool is_first, bool is_last)
{
    vfloat run;
    FOR_EACH_LANE (i) {
        const int pixel = i + shift, reflected = pixel < 0 ? -pixel : 2 * (LANES - 1) - pixel;
        const bool is_outside = pixel < 0 ? is_first : pixel >= LANES && is_last;
        LANE(float, run, i) = is_outside ? sample_of(words, reflected, c) : sample_of(words, pixel, c);
    }
    return run;
}

INLINE vfloat blur_across(const uint *words, const int c, bool is_first, bool is_last,
                          const SmallGaussian gaussian)
{
    vfloat sum = gaussian.weights[0] * shifted_run(words, c, 0, false, false);
    UNROLLED_FOR (i, USUAL_RADIUS)
        sum += gaussian.weights[i + 1] * (shifted_run(words, c, -i - 1, is_first, is_last) +
                                          shifted_run(words, c, i + 1, is_first, is_last));
    return sum;
}

INLINE vfloat blur_down(const pixels *centre, const int c, const SmallGaussian gaussian)
{
    vfloat sum = gaussian.weights[0] * centre->channel[c];
    UNROLLED_FOR (i, USUAL_RADIUS)
        sum += gaussian.weights[i + 1] * (centre[-i - 1].channel[c] + centre[i + 1].channel[c]);
    return sum;
}

/* Each result is rounded into the low byte of a float. */
INLINE void store_row(const image out, int x, int y, pixels results)
{
    uint bytes[LANES * CHANNELS], words[LANES * CHANNELS / 4];
    UNROLLED_FOR (i, LANES * CHANNELS)
        bytes[i] = as_uint(LANE(float, results.channel[i % CHANNELS], i / CHANNELS) + ROUNDING_BIAS);
    UNROLLED_FOR (i, LANES * CHANNELS / 4)
        words[i] = pack_byte_of_each(bytes + 4 * i, 0);
    if (y < out.height)
        write_words(pixel_address(out, x, y), LANES * CHANNELS, out.alignment, words);
}

PART sharpen_strips(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst), const SmallGaussian gaussian,
                    const UnsharpMask mask)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, LANES, ROWS, out.width, out.height) {
        uint words[SOURCE_ROWS][ROW_WORDS];
        pixels across[SOURCE_ROWS];
        UNROLLED_FOR (turn, SOURCE_ROWS + ROWS_AHEAD) {
            const int newest = turn - ROWS_AHEAD, centre = newest - USUAL_RADIUS;
            if (turn < SOURCE_ROWS)
                load_row(in, x, y - USUAL_RADIUS + turn, words[turn]);
            if (newest >= 0)
                UNROLLED_FOR (c, CHANNELS)
                    across[newest].channel[c] =
                        blur_across(words[newest], c, x == 0, x + LANES == in.width, gaussian);
            if (centre < USUAL_RADIUS)
                continue;
            pixels results;
            UNROLLED_FOR (c, CHANNELS)
                results.channel[c] = add_detail(out, shifted_run(words[centre], c, 0, false, false),
                                                blur_down(&across[centre], c, gaussian), mask);
            store_row(out, x, y + centre - USUAL_RADIUS, results);
        }
    }
}
