/* Canny's hysteresis between blocks. Positions are blocks. */
#include "analysis/edge-blocks.h"

#ifdef KERNEL_join_pieces
/* Each piece may touch a sure pixel. Cells touch in 10 pairs along a side, and in one at a corner. */
#define MOST_CONTACTS (MOST_PIECES + 2 * 10 + 2)

/* The pairs of nodes to join. The four neighbours that come later find their own contacts with this block. */
INLINE int find_contacts(const image grid, int x, int y, const block own, int2 contacts[MOST_CONTACTS])
{
    block around[9];
    bitmap beside_sure = 0;
    UNROLLED_FOR (i, 9) {
        const int across = i % 3 - 1, down = i / 3 - 1;
        around[i] = (block){0};
        if (i != 4 && (uint)(x + across) < grid.width && (uint)(y + down) < grid.height)
            around[i] = *block_at(grid, x + across, y + down);
        beside_sure |= touched(around[i].sure, -across, -down);
    }

    int count = 0;
    FOR_EACH_PIECE (piece, own, own.undecided & beside_sure)
        contacts[count++] = (int2)(node_of(grid, x, y, piece), EDGE);
    UNROLLED_FOR (i, 4) {
        const int across = i % 3 - 1, down = i / 3 - 1;
        FOR_EACH_PIECE (piece, own, own.undecided & touched(around[i].undecided, -across, -down))
            FOR_EACH_PIECE (other, around[i],
                            around[i].undecided & touched(pixels_of(own, piece), across, down))
                contacts[count++] =
                    (int2)(node_of(grid, x, y, piece), node_of(grid, x + across, y + down, other));
    }
    return count;
}

/* Rem's algorithm: the lower node becomes the higher one's parent, and its old parent is joined next. All
 * contacts share one loop, so that a GPU's other items need not wait for a long union before starting their
 * next. */
INLINE void join(global int *parents, const int2 *contacts, int count)
{
    for (int2 pair = 0; pair.x != pair.y || count > 0;) {
        if (pair.x == pair.y)
            pair = contacts[--count];
        const int high = GREATER(pair.x, pair.y), low = LESSER(pair.x, pair.y);
        const int parent = atomic_min(parents + high, low);
        pair = (int2)(parent == high ? low : parent, low);
    }
}

KERNEL join_pieces(IMAGE_ARG(blocks), IMAGE_ARG(forest))
{
    const image grid = IMAGE(blocks);
    FOR_EACH_BLOCK (x, y, 1, 1, grid.width, grid.height) {
        const block own = *block_at(grid, x, y);
        int2 contacts[MOST_CONTACTS];
        if (own.pieces)
            join((global int *)IMAGE(forest).bytes, contacts, find_contacts(grid, x, y, own, contacts));
    }
}
#endif

#ifdef KERNEL_draw_edges
#define NO_EDGE (-2)
#define BATCH (GPU ? 6 : 1)

/* A CPU's caches are coherent, and there an atomic read would double the time. */
#define READ_PARENT(node) (GPU ? atomic_or(parents + (node), 0) : ((volatile global int *)parents)[node])

/* Which of BATCH pieces from `first` have EDGE as their root. Their searches are interleaved to overlap the
 * reads. Each node on the way is pointed at its grandparent (path splitting), which shortens other items'
 * searches too. */
INLINE bitmap reaching_edge(global int *parents, const image grid, int x, int y, const block own, int first)
{
    int nodes[BATCH], children[BATCH];
    UNROLLED_FOR (i, BATCH) {
        nodes[i] = first + i < own.pieces ? node_of(grid, x, y, first + i) : NO_EDGE;
        children[i] = EDGE;
    }
    for (bool climbing = true; climbing;) {
        int above[BATCH];
        UNROLLED_FOR (i, BATCH)
            above[i] = nodes[i] >= 0 ? READ_PARENT(nodes[i]) : nodes[i];
        climbing = false;
        UNROLLED_FOR (i, BATCH) {
            const bool moves = above[i] != nodes[i];
            if (moves && children[i] != EDGE)
                atomic_min(parents + children[i], above[i]);
            children[i] = nodes[i];
            nodes[i] = moves || nodes[i] == EDGE ? above[i] : NO_EDGE;
            climbing |= nodes[i] >= 0;
        }
    }
    bitmap found = 0;
    UNROLLED_FOR (i, BATCH)
        if (nodes[i] == EDGE)
            found |= pixels_of(own, first + i);
    return found;
}

/* A row of a block is two lanes. */
INLINE void store_block(const image out, int x, int y, bitmap edges)
{
    UNROLLED_FOR (row, BLOCK_SIDE) {
        const vuint bytes = as_vuint(edges >> row & TOP_ROW) * 255;
        global uchar *at = pixel_address(out, x, y + row);
        if (y + row >= out.height)
            return;
        if (x + BLOCK_SIDE <= out.width)
            write_units(at, 4, 1, out.alignment, &bytes);
        else
#pragma unroll 1
            for (int i = 0; i < out.width - x; i++)
                at[i] = as_ulong(bytes) >> 8 * i;
    }
}

KERNEL draw_edges(IMAGE_ARG(blocks), IMAGE_ARG(forest), IMAGE_ARG(dst))
{
    const image grid = IMAGE(blocks);
    global int *parents = (global int *)IMAGE(forest).bytes;
    FOR_EACH_BLOCK (x, y, 1, 1, grid.width, grid.height) {
        const block own = *block_at(grid, x, y);
        bitmap edges = own.sure;
        for (int first = 0; first < own.pieces; first += BATCH)
            edges |= reaching_edge(parents, grid, x, y, own, first);
        store_block(IMAGE(dst), x * BLOCK_SIDE, y * BLOCK_SIDE, edges);
    }
}
#endif
