/* A group's tile of `src` and REACH pixels around it, copied into shared memory with the border resolved, so
 * that a filter has no tests for the edge. Positions across are samples, which stay as they are stored. */
#include "common/border.h"
#include "filter/stored.h"
#include "filter/tile-args.h"

#define SIDE (2 * REACH + 1)
#define CHANNELS CHANNELS_OF(src)

/* Samples are copied in pieces as long as the device's widest load. */
#define PIECE ((GPU ? 16 : 64) / SAMPLE_BYTES)
#define MARGIN ((REACH * CHANNELS + PIECE - 1) / PIECE * PIECE)
#define PITCH (MARGIN + TILE_WIDTH + MARGIN)
#define TILE_ROWS (TILE_HEIGHT + 2 * REACH)

typedef stored tile_row[PITCH];

/* Where one coordinate reads from. It is inside the image even where the constant applies. */
INLINE int fold_one(int i, int size, int rule)
{
    if (i >= 0 && i < size)
        return i;
    const border edge = {{0}, rule};
    const vint index = fold((vint)i, size, edge).index;
    return LANE(int, index, 0);
}

/* Copies whole pieces. Those that start outside the row, and the rows of a constant, are left to
 * fill_border(). */
INLINE void copy_pieces(SHARED tile_row *tile, const image in, int2 corner, int columns, int rule,
                        const bool inside)
{
    const image samples = SHIFTED ? unaligned(as_samples(in)) : as_samples(in);
#if GPU
    /* All loads are issued before any is used, to overlap their latency. */
    const int across = PITCH / PIECE, count = across * TILE_ROWS;
    uint pieces[(PITCH / PIECE * TILE_ROWS + GROUP_SIZE - 1) / GROUP_SIZE][4];
    UNROLLED_FOR (i, (count + GROUP_SIZE - 1) / GROUP_SIZE) {
        const uint piece = LESSER(ITEM + i * GROUP_SIZE, count - 1);
        const int x = corner.x + piece % across * PIECE;
        const int y = corner.y + piece / across;
        read_words(inside ? pixel_address(samples, x, y)
                          : pixel_address(samples, x >= 0 && x < samples.width ? x : 0,
                                          fold_one(y, in.height, rule)),
                   16, samples.alignment, pieces[i]);
    }
    UNROLLED_FOR (i, (count + GROUP_SIZE - 1) / GROUP_SIZE)
        if (ITEM + i * GROUP_SIZE < count)
            ((SHARED uint4 *)tile)[ITEM + i * GROUP_SIZE] = vload4(0, pieces[i]);
#else
    const int first = (GREATER(-corner.x, 0) + PIECE - 1) / PIECE * PIECE;
    const int end = LESSER(columns, samples.width - corner.x);
    for (int row = 0; row < TILE_ROWS; row++) {
        const global stored *from =
            (const global stored *)pixel_address(samples, 0, fold_one(corner.y + row, in.height, rule));
        for (int x = first; x < end; x += PIECE)
            *(SHARED uint16 *)&tile[row][x] = AT_ANY_ADDRESS(global, uint16, from + (corner.x + x));
    }
#endif
}

/* Fills a rectangle of the tile (left, top, right, bottom) one sample at a time. */
INLINE void fill_border(SHARED tile_row *tile, const image in, int2 corner, int4 area,
                        const Surroundings *edge)
{
    if (area.x >= area.z || area.y >= area.w)
        return;
    const int across = LESSER(area.z - area.x, GROUP_SIZE), down = GROUP_SIZE / across;
    if (ITEM / across >= down)
        return;
#pragma unroll 1
    for (int column = area.x + ITEM % across; column < area.z; column += across) {
        const int channel = ((corner.x + column) % CHANNELS + CHANNELS) % CHANNELS;
        const int x = (corner.x + column - channel) / CHANNELS;
        const int folded_x = fold_one(x, in.width, edge->rule);
        stored constant_value = edge->constants[0];
        UNROLLED_FOR (c, CHANNELS)
            constant_value = channel == c ? edge->constants[c] : constant_value;
#pragma unroll 1
        for (int row = area.y + ITEM / across; row < area.w; row += down) {
            const int y = corner.y + row;
            tile[row][column] =
                edge->rule == CLIMG_BORDER_CONSTANT && (x != folded_x || y < 0 || y >= in.height)
                    ? constant_value
                    : ((const global stored *)pixel_address(in, folded_x,
                                                            fold_one(y, in.height, edge->rule)))[channel];
        }
    }
}

INLINE void fill_tile(SHARED tile_row *tile, const image in, const image out, const Surroundings edge)
{
    const int2 corner = (int2)(edge.x * CHANNELS + TILE_X - MARGIN, edge.y + TILE_Y - REACH);
    const int left = MARGIN - REACH * CHANNELS;
    const int right = MARGIN + LESSER(TILE_WIDTH, row_samples(out) - TILE_X) + REACH * CHANNELS;
    const bool inside = GPU && corner.x >= 0 && corner.y >= 0 && corner.x + PITCH <= row_samples(in) &&
                        corner.y + TILE_ROWS <= in.height;
    if (inside)
        copy_pieces(tile, in, corner, right, edge.rule, true);
    else
        copy_pieces(tile, in, corner, right, edge.rule, false);
    SYNC_GROUP();

    /* The part of the tile that needs no border. */
    const int first = (GREATER(-corner.x, 0) + PIECE - 1) / PIECE * PIECE, end = row_samples(in) - corner.x;
    const int top = edge.rule == CLIMG_BORDER_CONSTANT ? -corner.y : 0;
    const int bottom = edge.rule == CLIMG_BORDER_CONSTANT ? in.height - corner.y : TILE_ROWS;
    /* A CPU fills the border one sample at a time, so it leaves the rows that no output needs. */
    const int rows = GPU ? TILE_ROWS : LESSER(TILE_HEIGHT, out.height - TILE_Y) + 2 * REACH;
    if (!inside && (first > left || end < right || top > 0 || bottom < rows)) {
#pragma unroll 1
        for (int side = 0; side < 4; side++) {
            const int4 area =
                (int4)(side == 0 ? GREATER(end, left) : left, side == 1 ? GREATER(bottom, 0) : 0,
                       side == 2 ? LESSER(first, right) : right, side == 3 ? LESSER(top, rows) : rows);
            fill_border(tile, in, corner, area, &edge);
        }
    }
    SYNC_GROUP();
}

/* A tiled kernel's first arguments, and its first statement, which declares `in`, `out` and `tile`. */
#define TILED_ARGS IMAGE_ARG(src), IMAGE_ARG(dst), const Surroundings edge
#define LOAD_TILE()                                 \
    SHARED tile_row tile[TILE_ROWS] VECTOR_ALIGNED; \
    const image in = IMAGE(src), out = IMAGE(dst);  \
    fill_tile(tile, in, out, edge)

/* The top row of the window around an output, at the output's own column. */
INLINE const SHARED stored *window_at(const SHARED tile_row *tile, const image in, int x, int y)
{
    /* A CPU's next tile is likely to be the one below, which can arrive while this one is worked on. */
    UNROLLED_FOR (r, ROWS)
        fetch_early(pixel_address(as_samples(in), x, y + TILE_HEIGHT + REACH + r));
    return &tile[y - TILE_Y][MARGIN + x - TILE_X];
}

#if GPU
#if LANES * SAMPLE_BYTES >= 16
typedef uint4 chunk;
#elif LANES * SAMPLE_BYTES == 8
typedef uint2 chunk;
#else
typedef uint chunk;
#endif

/* The word that holds a byte of a row, counted from MARGIN before the run. It is taken from a whole aligned
 * chunk, which the compiler loads once for all its uses. */
INLINE uint window_word(const SHARED stored *window, const int byte, const int row)
{
    const chunk words = ((const SHARED chunk *)(window + row * PITCH - MARGIN))[byte / sizeof(chunk)];
    return LANE(uint, words, byte % sizeof(chunk) / 4);
}

INLINE int window_byte(const int column, const int lane)
{
    return (MARGIN + (column - REACH) * CHANNELS + lane) * SAMPLE_BYTES;
}
#endif

/* The samples in a row and column of a run's windows, in place of the bytes of `background` from `place` up.
 */
INLINE vuint window_bits(const SHARED stored *window, const int column, const int row, const uint background,
                         const int place)
{
#if GPU
    vuint bits;
    FOR_EACH_LANE (i) {
        const int byte = window_byte(column, i);
        const uint word = window_word(window, byte, row);
        const uint own = (0x10 + byte % 4 * 0x11) & (SAMPLE_BYTES == 1 ? 0xf : 0xff);
        const uint choice = (0x7654 & ~((SAMPLE_BYTES == 1 ? 0xf : 0xff) << 4 * place)) | own << 4 * place;
        LANE(uint, bits, i) = SAMPLE_BYTES == 4 ? word : pick_bytes(word, background, choice);
    }
    return bits;
#else
    const SHARED stored *at = window + row * PITCH + (column - REACH) * CHANNELS;
    return background | CONVERT(uint, AT_ANY_ADDRESS(SHARED, VECTOR(STORED_BITS), at)) << 8 * place;
#endif
}

INLINE vfloat window_values(const image in, const SHARED stored *window, const int column, const int row)
{
    if (GPU && !IS_FLOAT && !IS_SIGNED && !low_bits(in)) /* as decode_at() */
        return as_vfloat(window_bits(window, column, row, as_uint(0x1p23f), 0)) - 0x1p23f;
    return decode(in, window_bits(window, column, row, 0, 0));
}

/* For integer samples. */
INLINE vint window_integers(const image in, const SHARED stored *window, const int column, const int row)
{
    const vint bits = as_vint(window_bits(window, column, row, 0, 0));
    return IS_SIGNED ? bits << 16 >> 16 : bits >> low_bits(in);
}
