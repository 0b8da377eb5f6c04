/* A group counts its tile in its own memory, and adds the counts to the histogram. It keeps several copies of
 * each counter, so that equal neighbours do not wait for one another.
 *
 * The picture is a grid of cells with a histogram each: one cell, unless CELLS is set. Cells that pass the
 * edge see the picture mirrored there. An item takes blocks of RUN samples by ROWS. BYTES says that it is 8U.
 */
#include "common/border.h"
#include "statistics/samples.h"

#include "statistics/histogram-args.h"

#define CHANNELS CHANNELS_OF(src)

/* Negative outside the range. RANGE_BITS is not 0 if that is all 2^RANGE_BITS values of the depth. */
INLINE int bin_of(sample value, const Binning by)
{
#if FLOATS
    const int bin = (value - by.first) * by.float_scale;
#else
    if (RANGE_BITS)
        return (uint)(value - by.first) * by.bins >> RANGE_BITS;
    const int bin = ((uint)(value - by.first) * by.scale + by.offset) >> BIN_FRACTION_BITS;
#endif
    return value >= by.first && value <= by.last ? LESSER(bin, by.bins - 1) : -1;
}

/* Bytes are counted by value, and put in their bins afterwards. */
INLINE int copy_bits(const Binning by)
{
    return BYTES ? BYTE_COPY_BITS : by.copy_bits;
}

/* A GPU wants the copies of a counter in neighbouring banks. A CPU wants the counter to be the plain index.
 */
INLINE SHARED uint *find(SHARED uint *counters, uint counter, int channel, int copy, const Binning by)
{
    if (GPU)
        return counters + ((counter * CHANNELS + channel) << copy_bits(by)) + copy;
    return counters + (copy * CHANNELS + channel) * (BYTES ? BYTE_VALUES : by.counters + 1) + counter;
}

/* Values outside this launch's bins go to a spare counter, which saves a branch. */
INLINE void tally(SHARED uint *counters, sample value, int channel, uint any_copy, const Binning by)
{
    const uint counter =
        BYTES ? (int)value : LESSER((uint)(bin_of(value, by) - by.first_counter), (uint)by.counters);
    SHARED uint *own = find(counters, counter, channel, any_copy & ((1 << copy_bits(by)) - 1), by);
#if GROUP_SIZE > 1
    atomic_inc(own);
#else
    ++*own;
#endif
}

/* `i` is the sample's place in its run. */
INLINE void tally_in_run(SHARED uint *counters, sample value, int i, const Binning by)
{
    tally(counters, value, i % CHANNELS, GROUP_SIZE > 1 ? ITEM : i / CHANNELS, by);
}

#if BYTES && GPU
/* Neighbouring items share a copy but start from different channels, so each has a bank to itself. */
INLINE void tally_block(SHARED uint *counters, const image in, int x, int y, const Binning by)
{
    const uint sharers = CHANNELS == 3 ? 1 : CHANNELS, first_channel = ITEM % sharers;
    uint words[ROWS][RUN / 4];
    UNROLLED_FOR (row, ROWS)
        read_words(pixel_address(as_samples(in), x, y + row), RUN, in.alignment, words[row]);
    UNROLLED_FOR (row, ROWS)
        UNROLLED_FOR (i, RUN) {
            const uint word = words[row][i / 4], rotated = bytes_from(word, word, first_channel);
            tally(counters, pick_bytes(rotated, 0, ONE_BYTE(i % 4)), (i + first_channel) % CHANNELS,
                  ITEM / sharers, by);
        }
}
#elif BYTES
/* A compiler would load these as a vector, and picking that apart costs more than it saves. */
INLINE void tally_block(SHARED uint *counters, const image in, int x, int y, const Binning by)
{
    const volatile global uchar *bytes = pixel_address(as_samples(in), x, y);
    UNROLLED_FOR (i, RUN)
        tally_in_run(counters, bytes[i], i, by);
}
#else
INLINE void tally_block(SHARED uint *counters, const image in, int x, int y, const Binning by)
{
    sample values[ROWS][RUN];
    UNROLLED_FOR (row, ROWS)
        read_run(in, x, y + row, RUN, values[row]);
    UNROLLED_FOR (row, ROWS)
        UNROLLED_FOR (i, RUN)
            tally_in_run(counters, values[row][i], i, by);
}
#endif

INLINE int inside_picture(int i, int size)
{
    const border edge = {.rule = CLIMG_BORDER_REFLECT_101};
    return CELLS && i >= size ? fold(i, size, edge).index : i;
}

INLINE void tally_part_of_block(SHARED uint *counters, const image in, int x, int y, int2 end,
                                const Binning by)
{
    const image samples = unaligned(as_samples(in));
    for (int row = y; row < LESSER(y + ROWS, end.y); row++)
        for (int i = 0; i < LESSER(RUN, end.x - x); i++) {
            sample value;
            read_run(samples, inside_picture(x + i, samples.width), inside_picture(row, in.height), 1,
                     &value);
            tally_in_run(counters, value, i, by);
        }
}

INLINE void add_to_histogram(const image out, int first_bin, SHARED uint *counters, const Binning by)
{
    const int copies = 1 << copy_bits(by);
    for (int i = ITEM; i < by.counters * CHANNELS; i += GROUP_SIZE) {
        uint count = 0;
        /* Items start at different copies, which lie in different banks. */
        for (int copy = 0; copy < copies; copy++)
            count += *find(counters, i / CHANNELS, i % CHANNELS, copy + ITEM / CHANNELS & copies - 1, by);
        const int bin = BYTES ? bin_of(i / CHANNELS, by) : by.first_counter + i / CHANNELS;
        const uint place = first_bin + bin;
        if (count && bin >= 0)
            atomic_add((global uint *)pixel_address(out, place % out.width, place / out.width) + i % CHANNELS,
                       count);
    }
}

/* The grid gives each cell a whole number of tiles. Sizes across are in samples. */
KERNEL count(IMAGE_ARG(src), IMAGE_ARG(histogram), const Binning by, const int2 cell_size)
{
    SHARED uint counters[COUNTERS] VECTOR_ALIGNED;
    for (int i = ITEM; i < (BYTES ? COUNTERS : (by.counters + 1) * CHANNELS << by.copy_bits); i += GROUP_SIZE)
        counters[i] = 0;
    SYNC_GROUP();

    const image in = CELLS ? unaligned(IMAGE(src)) : IMAGE(src);
    const int2 tile_size = {TILE_WIDTH, TILE_HEIGHT}, tile = {get_group_id(0), get_group_id(1)};
    const int2 tiles = (cell_size + tile_size - 1) / tile_size, cell = CELLS ? tile / tiles : (int2)0;
    const int2 start = cell * cell_size + (tile - cell * tiles) * tile_size, end = (cell + 1) * cell_size;
    const int2 inside = {LESSER(end.x, row_samples(in)), LESSER(end.y, in.height)};
    FOR_EACH_STEP (y, start.y, ITEM_Y * ROWS, GROUP_HEIGHT * ROWS, TILE_HEIGHT, end.y)
        FOR_EACH_STEP (x, start.x, ITEM_X * RUN, GROUP_WIDTH * RUN, TILE_WIDTH, end.x) {
            if (x + RUN <= inside.x && y + ROWS <= inside.y)
                tally_block(counters, in, x, y, by);
            else
                tally_part_of_block(counters, in, x, y, end, by);
        }
    SYNC_GROUP();

    const int cells_across = (int)get_num_groups(0) / tiles.x;
    add_to_histogram(IMAGE(histogram), (cell.y * cells_across + cell.x) * by.bins, counters, by);
}
