/* Linear resizing of bytes to exactly twice the size, as from 1080p to 4K, for a GPU. Each square of four
 * samples gives the four outputs that lie between them, by one dot product each. Rows are whole runs. */
#include "common/bytes.h"
#include "common/halo.h"
#include "common/image.h"

#define CHANNELS CHANNELS_OF(src)
#define RUN_WORDS (LANES * CHANNELS / 4)
/* A run, with a word on each side. */
#define ROW_WORDS (RUN_WORDS + 2)

INLINE void load_row(const image in, int x, int y, uint words[ROW_WORDS])
{
    read_words_with_halo(pixel_address(in, x, y), x == 0, 4 * RUN_WORDS, 4, in.alignment, words);
}

/* The upper and lower samples of pixel `left`, and then of `right`. Both count from the run's first. */
INLINE uint square_of(const uint *columns, const int left, const int right, const int c)
{
    const int first = 4 + left * CHANNELS + c, second = 4 + right * CHANNELS + c;
    return pick_bytes(columns[first / 2], columns[second / 2],
                      CHOOSE(first % 2 * 2, first % 2 * 2 + 1, second % 2 * 2 + 4, second % 2 * 2 + 5));
}

/* In 256ths, for the output that is nearest to one corner of a square. */
INLINE uint weights_for(const int corner)
{
    return 144U << 8 * corner | 48U << 8 * (corner ^ 1) | 48U << 8 * (corner ^ 2) | 16U << 8 * (corner ^ 3);
}

/* Row `y` of the grid lies between rows `y` - 1 and `y` of the input. */
PART twice(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_RUN (x, y, in.width, in.height + 1) {
        uint upper[ROW_WORDS], lower[ROW_WORDS], columns[2 * ROW_WORDS], squares[LANES + 1][CHANNELS];
        load_row(in, x, GREATER(y - 1, 0), upper);
        load_row(in, x, LESSER(y, in.height - 1), lower);
        UNROLLED_FOR (i, 2 * ROW_WORDS)
            columns[i] =
                pick_bytes(upper[i / 2], lower[i / 2], i % 2 ? CHOOSE(2, 6, 3, 7) : CHOOSE(0, 4, 1, 5));
        UNROLLED_FOR (c, CHANNELS) {
            UNROLLED_FOR (i, LANES + 1)
                squares[i][c] = square_of(columns, i - 1, i, c);
            if (x == 0)
                squares[0][c] = square_of(columns, 0, 0, c);
            if (x + LANES == in.width)
                squares[LANES][c] = square_of(columns, LANES - 1, LANES - 1, c);
        }

        UNROLLED_FOR (is_lower, 2) {
            uint sums[8 * RUN_WORDS], words[2 * RUN_WORDS];
            UNROLLED_FOR (i, 8 * RUN_WORDS) {
                const int pixel = i / CHANNELS, is_right = pixel % 2 == 0;
                sums[i] = add_weighted_bytes(128, weights_for(2 * is_right + is_lower),
                                             squares[(pixel + 1) / 2][i % CHANNELS]);
            }
            UNROLLED_FOR (i, 2 * RUN_WORDS)
                words[i] = pack_byte_of_each(sums + 4 * i, 1);
            const int row = 2 * y - 1 + is_lower;
            if (row >= 0 && row < out.height)
                write_words(pixel_address(out, 2 * x, row), 8 * RUN_WORDS, out.alignment, words);
        }
    }
}
