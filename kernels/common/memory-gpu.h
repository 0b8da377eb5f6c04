/* memory.h for devices whose accesses must be aligned. Everything passes through 32-bit words. */

/* Each nibble of `choice` picks a byte of the result from the eight. */
INLINE uint pick_bytes(uint low, uint high, const uint choice)
{
    uint picked = 0;
#if NVIDIA_GENERATION
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
#else
    UNROLLED_FOR (i, 4)
        picked |= ((choice >> 4 * i & 4 ? high : low) >> 8 * (choice >> 4 * i & 3) & 255) << 8 * i;
#endif
    return picked;
}

/* The choice for pick_bytes() that takes two neighbouring channels, from byte `first`, of two neighbouring
 * pixels: the first channel of each, and then the second. */
#define CHANNELS_OF_NEIGHBOURS(first, channels) (0x1100 + 0x1111 * (first) + 0x1010 * (channels))

/* The bits of 2^23 plus one byte of the word. */
INLINE uint byte_as_biased_float(uint word, const int byte)
{
    return pick_bytes(word, as_uint(0x1p23f), 0x7650 | byte);
}

/* Adds the low or the high two of `bytes`, weighted by the halves of `weights`. */
INLINE uint add_weighted_pair(uint sum, uint weights, uint bytes, const bool high)
{
#if NVIDIA_GENERATION >= 7
    if (high)
        asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + (weights & 0xffff) * (bytes >> 16 * high & 255) +
           (weights >> 16) * (bytes >> (16 * high + 8) & 255);
#endif
}

/* The same with signed weights. */
INLINE uint add_signed_pair(uint sum, uint weights, uint bytes, const bool high)
{
#if NVIDIA_GENERATION >= 7
    if (high)
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + (short)weights * (bytes >> 16 * high & 255) +
           (short)(weights >> 16) * (bytes >> (16 * high + 8) & 255);
#endif
}

/* From 128 below this float to 384 above, its last bit is worth 2^-14. So it rounds weights for
 * add_signed_pair(), and a sum that starts as its bits is a float again. */
#define SIGNED_BIAS 640.0f

INLINE uint signed_weights(float low, float high)
{
    return pick_bytes(as_uint(low + SIGNED_BIAS), as_uint(high + SIGNED_BIAS), 0x5410);
}

/* Adds the four `bytes`, weighted by those of `weights`. */
INLINE uint add_weighted_bytes(uint sum, uint weights, uint bytes)
{
#if NVIDIA_GENERATION >= 7
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
#else
    UNROLLED_FOR (i, 4)
        sum += (weights >> 8 * i & 255) * (bytes >> 8 * i & 255);
#endif
    return sum;
}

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

/* The bytes move down to be stored, `step` at a time. An index would put the words in memory instead of
 * registers, at a cost to the items that never come here too. */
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
