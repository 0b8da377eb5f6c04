/* stretch.h for a GPU, where the taps are so few that outputs hardly share any. Each output reads its own,
 * and an item has the loads of ROWS rows under way at once. */

typedef struct {
    vint first;
    vfloat weight[TAPS];
} taps;

typedef struct {
    int first;
    float weight[TAPS];
} row_taps;

INLINE taps find_taps(const axis along, vint index)
{
    vfloat phase;
    taps found = {first_tap(along, index, &phase)};
    UNROLLED_FOR (tap, TAPS)
        found.weight[tap] = tap_weight(along, tap, phase);
    return found;
}

/* Moves the taps inside the row, and gives the weight of each that was outside to the pixel that it reads. */
INLINE taps fold_taps(const taps found, int width)
{
    if (LANE(int, found.first, 0) >= 0 && LANE(int, found.first, LANES - 1) <= width - TAPS)
        return found;
    taps folded = {limit_int(found.first, 0, GREATER(width - TAPS, 0))};
    UNROLLED_FOR (tap, TAPS) {
        const vint place = INSIDE(found.first + tap, (vint)(width - 1)) - folded.first;
        UNROLLED_FOR (i, TAPS)
            folded.weight[i] += place == i ? found.weight[tap] : (vfloat)0;
    }
    return folded;
}

INLINE void find_rows(const int2 tile_index, SHARED row_taps *rows, const axis down)
{
    for (int y = ITEM; y < TILE_HEIGHT; y += GROUP_SIZE) {
        const taps found = find_taps(down, (vint)(TILE_Y + y));
        rows[y].first = LANE(int, found.first, 0);
        UNROLLED_FOR (tap, TAPS)
            rows[y].weight[tap] = LANE(float, found.weight[tap], 0);
    }
    SYNC_GROUP();
}

INLINE pixels filter_run(const image in, const taps across, const row_taps down)
{
    pixels sums = {{EMPTY_SUM, EMPTY_SUM, EMPTY_SUM, EMPTY_SUM}};
    UNROLLED_FOR (row, TAPS) {
        image source = in;
        source.bytes = pixel_address(in, 0, INSIDE(down.first + row, in.height - 1));
        pixels values[TAPS];
        gather_neighbours(source, across.first, 0, TAPS, values);
        FOR_EACH_CHANNEL (c, in) {
            vfloat sum = EMPTY_SUM;
            UNROLLED_FOR (tap, TAPS)
                /* Past the end of a very short row, the weight is 0 but a float may be NaN. */
                if (in.depth != CLIMG_DEPTH_32F || tap == 0 || tap < in.width)
                    sum = add_weighted(sum, values[tap].channel[c], across.weight[tap]);
            sums.channel[c] = add_weighted(sums.channel[c], sum, down.weight[row]);
        }
    }
    FOR_EACH_CHANNEL (c, in)
        sums.channel[c] = finish(in, sums.channel[c]);
    return sums;
}

typedef struct {
    row_taps rows[TILE_HEIGHT];
} group_memory;

PART stretch_direct(const int2 tile_index, SHARED group_memory *shared, IMAGE_ARG(src), IMAGE_ARG(dst),
                    const axis across, const axis down)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    SHARED row_taps *rows = shared->rows;
    find_rows(tile_index, rows, down);
    FOR_EACH_BLOCK (x, y, LANES, ROWS, out.width, out.height) {
        const taps columns = fold_taps(find_taps(across, x + lane_numbers()), in.width);
        pixels results[ROWS];
        UNROLLED_FOR (row, ROWS)
            results[row] = filter_run(in, columns, rows[y - TILE_Y + row]);
        UNROLLED_FOR (row, ROWS)
            if (y + row < out.height)
                store_pixels(out, x, y + row, results[row]);
    }
}
