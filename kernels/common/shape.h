/* How work is shared out. A work-group covers a tile of TILE_WIDTH by TILE_HEIGHT positions, in runs of LANES
 * positions across. On a GPU the group's many items take a few runs each; on a CPU its one item takes all. */
#include "common/lanes.h"

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1))) void
#define GROUP_SIZE (GROUP_WIDTH * GROUP_HEIGHT)

/* A kernel that can share a launch with others, as a frame's planes do. Its first parameter is
 * `const int2 tile_index`. It cannot declare SHARED memory, so it names a type `group_memory` and takes a
 * pointer to one as its second. A file holds PARTs or KERNELs, but not both. */
#define PART INLINE void

#if IS_PART
#define TILE_X (tile_index.x * TILE_WIDTH)
#define TILE_Y (tile_index.y * TILE_HEIGHT)
#else
#define TILE_X ((int)get_group_id(0) * TILE_WIDTH)
#define TILE_Y ((int)get_group_id(1) * TILE_HEIGHT)
#endif

#if LAUNCHED_WIDTH == GROUP_WIDTH
#define ITEM_X (GROUP_WIDTH > 1 ? (int)get_local_id(0) : 0)
#define ITEM_Y (GROUP_HEIGHT > 1 ? (int)get_local_id(1) : 0)
#define ITEM (ITEM_Y * GROUP_WIDTH + ITEM_X)
#else /* the launch has another part's group, which is of the same size */
#define ITEM ((int)get_local_id(1) * LAUNCHED_WIDTH + (int)get_local_id(0))
#define ITEM_X ((int)((uint)ITEM % GROUP_WIDTH))
#define ITEM_Y ((int)((uint)ITEM / GROUP_WIDTH))
#endif

/* Where the tile is no longer than a step, the compiler sees that there is no loop. */
#define FOR_EACH_STEP(i, origin, first, step, tile, end)                               \
    for (int i = (origin) + (first), i##_left = ((tile) + (step)-1) / (step);          \
         i##_left > 0 && i < (end) && ((tile) % (step) == 0 || i < (origin) + (tile)); \
         i += (step), i##_left--)

/* This item's share of the tile, in blocks of `across` by `down` that start inside `width` by `height`. */
#define FOR_EACH_BLOCK(x, y, across, down, width, height)                                  \
    FOR_EACH_STEP (y, TILE_Y, ITEM_Y * (down), GROUP_HEIGHT * (down), TILE_HEIGHT, height) \
        FOR_EACH_STEP (x, TILE_X, ITEM_X * (across), GROUP_WIDTH * (across), TILE_WIDTH, width)
#define FOR_EACH_RUN(x, y, width, height) FOR_EACH_BLOCK (x, y, LANES, 1, width, height)

/* Memory that a group's items share between the stages of a kernel. */
#if GROUP_SIZE > 1
#define SHARED local
#define SYNC_GROUP() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define SHARED private
#define SYNC_GROUP()
#endif
#define VECTOR_ALIGNED __attribute__((aligned(64)))
