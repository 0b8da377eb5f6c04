/* Canny's candidates as bits, in blocks of 8x8 pixels, and a forest that joins them across blocks.
 *
 * Within a block, hysteresis is a few shifts. What it leaves undecided falls into pieces, and each piece is a
 * node of a union-find forest in which EDGE is the root of all that reaches a strong pixel. So an edge of any
 * length takes the same three launches, and no item waits for another. */
#include "analysis/canny-args.h"
#include "common/image.h"

/* A byte for each column, and in it a bit for each row. */
typedef ulong bitmap;
#define TOP_ROW 0x0101010101010101ul
#define BOTTOM_ROW (TOP_ROW << 7)

typedef struct __attribute__((aligned(32))) {
    bitmap sure, undecided;
    bitmap labels; /* no two pieces share a cell of 2x2 pixels, whose four bits hold its piece's number */
    int pieces;
} block;

INLINE global block *block_at(const image blocks, int x, int y)
{
    return (global block *)pixel_address(blocks, x, y);
}

/* The pixels that touch `bits`, in the block that is `across` and `down` from theirs. */
INLINE bitmap touched(bitmap bits, const int across, const int down)
{
    bits = down > 0   ? (bits & BOTTOM_ROW) >> 7
           : down < 0 ? (bits & TOP_ROW) << 7
                      : bits | (bits & ~BOTTOM_ROW) << 1 | (bits & ~TOP_ROW) >> 1;
    return across > 0 ? bits >> 56 : across < 0 ? bits << 56 : bits | bits << 8 | bits >> 8;
}

#define CELLS 0x0055005500550055ul /* the first pixel of each */
#define WHOLE_CELL 0x303

INLINE bitmap cells_with(bitmap bits)
{
    bits |= bits >> 8;
    return (bits | bits >> 1) & CELLS;
}

INLINE bitmap labelled(bitmap cells, int piece)
{
    return cells * (piece * 0x41u & WHOLE_CELL);
}

INLINE int first_piece_in(const block own, bitmap bits)
{
    const int cell = (63 - (int)clz(bits & -bits)) & 0x36;
    const uint label = own.labels >> cell & WHOLE_CELL;
    return (label | label >> 6) & 15;
}

INLINE bitmap pixels_of(const block own, int piece)
{
    return own.undecided & ~(cells_with(own.labels ^ labelled(CELLS, piece)) * WHOLE_CELL);
}

/* Goes through the pieces that have a pixel among `bits`, which are undecided. */
#define FOR_EACH_PIECE(piece, own, bits)                                    \
    for (bitmap piece##_left = (bits), piece;                               \
         piece##_left && (piece = first_piece_in(own, piece##_left), true); \
         piece##_left &= ~pixels_of(own, piece))

/* The forest is an array of parents. A parent's index is at most its child's, and only ever decreases. */
#define EDGE (-1)

INLINE int node_of(const image blocks, int x, int y, int piece)
{
    return (piece * blocks.height + y) * blocks.width + x;
}
