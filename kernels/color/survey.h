/* A survey is one work-group that estimates a statistic of a picture from a block in each cell of a grid. It
 * costs the same at any size, and reads all of a small picture. */
#include "color/survey-args.h"
#include "common/image.h"

#define PLACES_PER_ITEM (SURVEY_PLACES / GROUP_SIZE)

typedef struct {
    int x, y;     /* in blocks; always inside the picture */
    bool is_used; /* a grid may have fewer cells than there are places */
} survey_place;

/* Each block lies somewhere else in its cell, so that a pattern in the picture cannot beat with the grid. The
 * offsets are multiplicative hashes of the cell's number, and the same in every frame. */
INLINE survey_place own_place(const SurveyGrid grid, int turn)
{
    const int number = turn * GROUP_SIZE + ITEM, cell = LESSER(number, grid.columns * grid.rows - 1);
    const int row = (int)((cell + 0.5f) * (1.0f / grid.columns)), column = cell - row * grid.columns;
    const float across = (cell * 0xc13fa9a9u >> 24) / 256.0f, down = (cell * 0x91e10da5u >> 24) / 256.0f;
    const survey_place place = {(int)((column + across) * grid.cell_width),
                                (int)((row + down) * grid.cell_height), number == cell};
    return place;
}

INLINE void add_to_shared(SHARED uint *total, uint amount)
{
#if GROUP_SIZE > 1
    atomic_add(total, amount);
#else
    *total += amount;
#endif
}
