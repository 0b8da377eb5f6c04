/* stretch.h for a GPU. A group filters bands of LANES rows down, and keeps each column of a band as a vector
 * in its memory. Then each item filters across for its own output column, whose TAPS stay in registers. */

#define OWN_COLUMNS (MOST_STRIP / GROUP_SIZE)

/* Two of the 2 * PAIRS source rows under a band, with a weight for each of the band's rows. */
typedef struct {
    vfloat weight[2];
    vuint signed_weights; /* both again, for bytes */
    int2 offset;
} row_pair;

typedef struct {
    int place[TAPS];
    float weight[TAPS];
} column_taps;

/* Gaps between a few pixels spread the items over the banks of the group's memory. */
INLINE int place_of(const image in, uint sample)
{
    return sample + sample / (in.channels == 3 ? 12 : 8);
}

/* The last band repeats the last row, which saves a branch at each store. */
INLINE vint band_rows(const image out, int y)
{
    return LESSER(y + lane_numbers(), out.height - 1);
}

INLINE row_pair find_row_pair(const image in, const axis down, vint rows, int pair)
{
    vfloat phase;
    const vint first = first_tap(down, rows, &phase);
    const int2 source = first.s0 + 2 * pair + (int2)(0, 1);
    row_pair found = {.offset = INSIDE(source, (int2)(in.height - 1)) * in.stride};
    FOR_EACH_LANE (row) {
        float weights[2];
        UNROLLED_FOR (i, 2) {
            const int tap = source.s0 + i - LANE(int, first, row);
            weights[i] = tap >= 0 && tap < down.taps ? tap_weight(down, tap, LANE(float, phase, row)).s0 : 0;
            LANE(float, found.weight[i], row) = weights[i];
        }
        LANE(uint, found.signed_weights, row) = signed_weights(weights[0], weights[1]);
    }
    return found;
}

INLINE column_taps find_column_taps(const image in, const axis across, int x, int left)
{
    column_taps taps;
    vfloat phase;
    const vint first = first_tap(across, (vint)x, &phase);
    float total = 0;
    UNROLLED_FOR (tap, TAPS) {
        taps.place[tap] = place_of(in, (INSIDE(first.s0 + tap, in.width - 1) - left) * in.channels);
        taps.weight[tap] = tap_weight(across, tap, phase).s0;
        total += taps.weight[tap];
    }
    if (NORMALISES)
        UNROLLED_FOR (tap, TAPS)
            taps.weight[tap] *= 1 / total;
    return taps;
}

/* Bytes are weighted where they lie. */
INLINE void add_byte_rows(const image in, const row_pair pair, vfloat columns[LANES])
{
    uint upper, lower;
    read_words(in.bytes + pair.offset.s0, 4, in.alignment, &upper);
    read_words(in.bytes + pair.offset.s1, 4, in.alignment, &lower);
    FOR_EACH_LANE (i) {
        const uint bytes = pick_bytes(upper, lower, i < 2 ? 0x5140 : 0x7362);
        vuint sums = as_vuint(columns[i]);
        FOR_EACH_LANE (row)
            LANE(uint, sums, row) =
                add_signed_pair(LANE(uint, sums, row), LANE(uint, pair.signed_weights, row), bytes, i % 2);
        columns[i] = as_vfloat(sums);
    }
}

INLINE void add_rows(const image in, const row_pair pair, vfloat columns[LANES])
{
    UNROLLED_FOR (k, 2) {
        image row = in;
        row.bytes += k ? pair.offset.s1 : pair.offset.s0;
        const vfloat values = load_weighted_samples(row, 0, 0);
        FOR_EACH_LANE (i)
            columns[i] += pair.weight[k] * LANE(float, values, i);
    }
}

/* For the first LANES samples of `in`. */
INLINE void filter_down(const image in, const SHARED row_pair *pairs, SHARED vfloat *columns)
{
    const bool as_bytes = in.depth == CLIMG_DEPTH_8U && ALPHA == NO_ALPHA;
    const float bias = as_bytes ? SIGNED_BIAS : 0;
    vfloat sums[LANES];
    FOR_EACH_LANE (i)
        sums[i] = bias;
#if PAIRS < 16
#pragma unroll
#else
#pragma unroll 4
#endif
    for (int pair = 0; pair < PAIRS; pair++)
        if (as_bytes)
            add_byte_rows(in, pairs[pair], sums);
        else
            add_rows(in, pairs[pair], sums);
    FOR_EACH_LANE (i)
        columns[i] = sums[i] - bias;
}

/* The lanes of the result are rows. */
INLINE pixels filter_across(const image out, const column_taps *taps, const SHARED vfloat *band, vfloat gain)
{
    pixels sums = {{EMPTY_SUM, EMPTY_SUM, EMPTY_SUM, EMPTY_SUM}};
    UNROLLED_FOR (tap, TAPS)
        FOR_EACH_CHANNEL (c, out)
            sums.channel[c] = add_weighted(sums.channel[c], band[taps->place[tap] + c], taps->weight[tap]);
    UNROLLED_UP_TO (c, NORMALISES ? out.channels : 0, 4)
        sums.channel[c] *= gain;
    unweigh_by_alpha(out, sums.channel);
    FOR_EACH_CHANNEL (c, out)
        sums.channel[c] = finish(out, sums.channel[c]);
    return sums;
}

INLINE void store_column(const image out, int x, vint rows, pixels values)
{
    vuint words[4] = {0};
    FOR_EACH_CHANNEL (c, out) {
        const int byte = c * sample_bytes(out);
        words[byte / 4] |= encode(out, values.channel[c]) << byte % 4 * 8;
    }
    FOR_EACH_LANE (row) {
        uint own[4];
        UNROLLED_FOR (i, 4)
            own[i] = LANE(uint, words[i], row);
        write_words(pixel_address(out, x, LANE(int, rows, row)), pixel_bytes(out), out.alignment, own);
    }
}

typedef struct {
    vfloat columns[MOST_SAMPLES], gains[MOST_PAIRS / PAIRS];
    row_pair rows[MOST_PAIRS];
} group_memory;

/* The host sees to it that a tile fits MOST_STRIP and MOST_PAIRS, and one band of it MOST_SAMPLES. */
PART stretch_tiles(const int2 tile_index, SHARED group_memory *shared, IMAGE_ARG(src), IMAGE_ARG(dst),
                   const axis across, const axis down, const int2 tile)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int x = TILE_X * tile.x, count = LESSER(tile.x, out.width - x);
    const int y = TILE_Y * tile.y, bands = (LESSER(tile.y, out.height - y) + LANES - 1) / LANES;
    const int left = clamp(first_tap_of(across, x), 0, in.width - 1) & -LANES;
    const int right = clamp(first_tap_of(across, x + count - 1) + TAPS - 1, 0, in.width - 1);
    const int blocks = ((right + 1 - left) * in.channels + LANES - 1) / LANES;
    const int pitch = place_of(in, blocks * LANES), bands_at_once = (int)((MOST_SAMPLES + 0.5f) / pitch);

    SHARED row_pair *rows = shared->rows;
    SHARED vfloat *columns = shared->columns, *gains = shared->gains;
    for (int i = ITEM; i < bands * PAIRS; i += GROUP_SIZE)
        rows[i] = find_row_pair(in, down, band_rows(out, y + i / PAIRS * LANES), i % PAIRS);
    column_taps own[OWN_COLUMNS];
    UNROLLED_FOR (i, OWN_COLUMNS)
        if (i * GROUP_SIZE + ITEM < count)
            own[i] = find_column_taps(in, across, x + i * GROUP_SIZE + ITEM, left);

    for (int done = 0; done < bands; done += bands_at_once) {
        const int end = LESSER(done + bands_at_once, bands);
        SYNC_GROUP();
        for (int band = done + ITEM; NORMALISES && band < end; band += GROUP_SIZE) {
            vfloat total = 0;
            for (int i = band * PAIRS; i < (band + 1) * PAIRS; i++)
                total += rows[i].weight[0] + rows[i].weight[1];
            gains[band] = 1 / total;
        }
#pragma unroll 1
        for (int i = ITEM; i < (end - done) * blocks; i += GROUP_SIZE) {
            const int band = (int)((i + 0.5f) * (1.0f / blocks)), sample = (i - band * blocks) * LANES;
            image source = as_samples(in);
            source.bytes = pixel_address(source, left * in.channels + sample, 0);
            filter_down(source, rows + (done + band) * PAIRS, columns + band * pitch + place_of(in, sample));
        }
        SYNC_GROUP();
        UNROLLED_FOR (i, OWN_COLUMNS)
#pragma unroll 1
            for (int band = done; band < end && i * GROUP_SIZE + ITEM < count; band++)
                store_column(out, x + i * GROUP_SIZE + ITEM, band_rows(out, y + band * LANES),
                             filter_across(out, &own[i], columns + (band - done) * pitch, gains[band]));
    }
}
