/* memory.h for devices whose accesses must be aligned. Everything passes through 32-bit words. */
#include "common/bytes.h"

INLINE uint bytes_from(uint low, uint high, int skipped)
{
    return (uint)(upsample(high, low) >> 8 * skipped);
}

INLINE void read_words(const global uchar *at, const int bytes, const int known_alignment, uint *words)
{
    const int alignment = common_alignment(known_alignment, bytes);
    if (alignment >= 16) {
        UNROLLED_FOR (i, bytes / 16)
            vstore4(((const global uint4 *)at)[i], i, words);
    } else if (alignment == 8) {
        UNROLLED_FOR (i, bytes / 8)
            vstore2(((const global uint2 *)at)[i], i, words);
    } else if (alignment == 4) {
        UNROLLED_FOR (i, bytes / 4)
            words[i] = ((const global uint *)at)[i];
    } else if (bytes <= 2) {
        words[0] = bytes == 1 ? at[0] : alignment == 2 ? *(const global ushort *)at : at[0] | at[1] << 8;
    } else {
        const int skew = (size_t)at & 3;
        const global uint *around = (const global uint *)(at - skew);
        UNROLLED_FOR (i, (bytes + 3) / 4)
            words[i] = bytes_from(around[i], 4 * i + alignment < bytes ? around[i + 1] : 0, skew);
    }
}

INLINE void write_words(global uchar *at, const int bytes, const int known_alignment, const uint *words)
{
    const int alignment = common_alignment(known_alignment, bytes);
    if (alignment >= 16) {
        UNROLLED_FOR (i, bytes / 16)
            ((global uint4 *)at)[i] = vload4(i, words);
    } else if (alignment == 8) {
        UNROLLED_FOR (i, bytes / 8)
            ((global uint2 *)at)[i] = vload2(i, words);
    } else if (alignment == 4) {
        UNROLLED_FOR (i, bytes / 4)
            ((global uint *)at)[i] = words[i];
    } else if (alignment == 2) {
        UNROLLED_FOR (i, bytes / 2)
            ((global ushort *)at)[i] = words[i / 2] >> i % 2 * 16;
    } else {
        UNROLLED_FOR (i, bytes)
            at[i] = words[i / 4] >> i % 4 * 8;
    }
}

INLINE void read_units(const global uchar *at, const int size, const int count, const int alignment,
                       vuint *units)
{
    uint words[MOST_VECTORS * LANES];
    read_words(at, size * count * LANES, alignment, words);
    UNROLLED_FOR (i, count * LANES) {
        const int word = i * size / 4, skipped = i * size % 4;
        const uint unit = skipped + size > 4 ? bytes_from(words[word], words[word + 1], skipped)
                                             : words[word] >> 8 * skipped;
        LANE(uint, *units, i) = unit & low_bytes(size);
    }
}

INLINE void pack_units(const int size, const int count, const vuint *units, uint *words)
{
    UNROLLED_FOR (i, count * LANES) {
        const int word = i * size / 4, skipped = i * size % 4;
        const uint unit = LANE(uint, *units, i);
        words[word] = skipped ? words[word] | unit << 8 * skipped : unit;
        if (skipped + size > 4)
            words[word + 1] = unit >> (32 - 8 * skipped);
    }
}

INLINE void write_units(global uchar *at, const int size, const int count, const int alignment,
                        const vuint *units)
{
    uint words[MOST_VECTORS * LANES];
    pack_units(size, count, units, words);
    write_words(at, size * count * LANES, alignment, words);
}

/* Shifts the words down by `step` bytes after each store. Indexing them instead would move them from
 * registers to scratch memory, which slows every item. */
INLINE void write_first_bytes(global uchar *at, const int step, const int count, const uint *words, int bytes)
{
    uint rest[MOST_VECTORS * LANES];
    UNROLLED_FOR (i, count)
        rest[i] = words[i];
#pragma unroll 1
    for (int done = 0; done < bytes; done += step) {
        UNROLLED_FOR (byte, step)
            at[done + byte] = rest[0] >> 8 * byte;
        UNROLLED_FOR (i, count)
            rest[i] = bytes_from(rest[i], i + 1 < count ? rest[i + 1] : 0, step);
    }
}

INLINE void write_first_units(global uchar *at, const int size, const int count, const vuint *units,
                              int wanted)
{
    uint words[MOST_VECTORS * LANES];
    pack_units(size, count, units, words);
    write_first_bytes(at, size, (size * count * LANES + 3) / 4, words, wanted * size);
}

INLINE void gather_words(const global uchar *base, vint offsets, const int bytes, const int alignment,
                         vuint *words)
{
    FOR_EACH_LANE (lane) {
        uint own[MOST_GATHERED_WORDS];
        read_words(base + LANE(int, offsets, lane), bytes, alignment, own);
        UNROLLED_FOR (i, (bytes + 3) / 4)
            LANE(uint, words[i], lane) = own[i];
    }
}
