/* Permutes and dot products of the bytes in a word, each of which is one instruction on most GPUs. */
#include "common/lanes.h"

/* Before clang 15, __has_builtin() did not ask whether the chosen chip has the instruction. */
#if defined(__AMDGCN__) && __clang_major__ >= 15
#define AMD_HAS(instruction) __has_builtin(__builtin_amdgcn_##instruction)
#else
#define AMD_HAS(instruction) 0
#endif

/* Intel's GPUs address single bytes of a register, if the code names them as parts of a vector. */
#ifdef cl_intel_subgroups
#define ADDRESSES_BYTES 1
#else
#define ADDRESSES_BYTES 0
#endif

INLINE uint byte_of(uint word, const int byte)
{
#if ADDRESSES_BYTES
    return as_uchar4(word)[byte];
#else
    return word >> 8 * byte & 255;
#endif
}

/* Each nibble of `choice` picks a byte of the result from the eight. */
INLINE uint pick_bytes(uint low, uint high, const uint choice)
{
    uint picked = 0;
#if NVIDIA_GENERATION
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
#elif AMD_HAS(perm)
    const uint pairs = (choice & 0x77) | (choice & 0x7700) << 8; /* AMD's choices are whole bytes */
    picked = __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707);
#else
#define PICKED(i) byte_of(choice >> 4 * i & 4 ? high : low, choice >> 4 * i & 3)
#if ADDRESSES_BYTES
    picked = as_uint((uchar4)(PICKED(0), PICKED(1), PICKED(2), PICKED(3)));
#else
    picked = PICKED(0) | PICKED(1) << 8 | PICKED(2) << 16 | PICKED(3) << 24;
#endif
#endif
    return picked;
}

/* A choice for pick_bytes(), from the result's low byte to its high. 0 to 3 are in `low`, and 4 to 7 in
 * `high`. */
#define CHOOSE(a, b, c, d) ((a) | (b) << 4 | (c) << 8 | (d) << 12)
#define LOW_HALVES 0x5410
/* A byte of `low`, under three of a `high` that is 0. */
#define ONE_BYTE(byte) CHOOSE(byte, 4, 4, 4)
#define FOUR_BYTES_FROM(first) CHOOSE(first, (first) + 1, (first) + 2, (first) + 3)
/* Two neighbouring channels, from byte `first`, of two neighbouring pixels: the first channel of each, and
 * then the second. */
#define CHANNELS_OF_NEIGHBOURS(first, channels) (0x1100 + 0x1111 * (first) + 0x1010 * (channels))

/* The same byte of each of four words. */
INLINE uint pack_byte_of_each(const uint words[4], const int byte)
{
    const uint choice = CHOOSE(byte, 4 + byte, 0, 0);
    return pick_bytes(pick_bytes(words[0], words[1], choice), pick_bytes(words[2], words[3], choice),
                      LOW_HALVES);
}

/* The bits of 2^23 plus one byte of the word. */
INLINE uint byte_as_biased_float(uint word, const int byte)
{
    return pick_bytes(word, as_uint(0x1p23f), 0x7650 | byte);
}

#if AMD_HAS(perm)
/* The low or the high two bytes, each widened to half a word. A choice of 12 gives a zero. */
INLINE uint widen_pair(uint bytes, const bool high)
{
    return __builtin_amdgcn_perm(0, bytes, high ? 0x0c030c02 : 0x0c010c00);
}
#endif

/* Adds the low or the high two of `bytes`, weighted by the halves of `weights`. */
INLINE uint add_weighted_pair(uint sum, uint weights, uint bytes, const bool high)
{
#if NVIDIA_GENERATION >= 7
    if (high)
        asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#elif AMD_HAS(udot2)
    return __builtin_amdgcn_udot2(as_ushort2(weights), as_ushort2(widen_pair(bytes, high)), sum, false);
#else
    return sum + (weights & 0xffff) * byte_of(bytes, 2 * high) +
           (weights >> 16) * byte_of(bytes, 2 * high + 1);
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
#elif AMD_HAS(sdot2)
    return __builtin_amdgcn_sdot2(as_short2(weights), as_short2(widen_pair(bytes, high)), sum, false);
#else
    return sum + (short)weights * byte_of(bytes, 2 * high) +
           (short)(weights >> 16) * byte_of(bytes, 2 * high + 1);
#endif
}

/* From 128 below this float to 384 above, its last bit is worth 2^-14. So it rounds weights for
 * add_signed_pair(), and a sum that starts as its bits is a float again. */
#define SIGNED_BIAS 640.0f

INLINE uint signed_weights(float low, float high)
{
    return pick_bytes(as_uint(low + SIGNED_BIAS), as_uint(high + SIGNED_BIAS), LOW_HALVES);
}

/* Adds the four `bytes`, weighted by those of `weights`. */
INLINE uint add_weighted_bytes(uint sum, uint weights, uint bytes)
{
#if NVIDIA_GENERATION >= 7
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#elif AMD_HAS(udot4)
    return __builtin_amdgcn_udot4(weights, bytes, sum, false);
#elif defined(__opencl_c_integer_dot_product_input_4x8bit_packed)
    return sum + dot_4x8packed_uu_uint(weights, bytes);
#else
    /* Intel's older compilers find their dp4a in this. */
#define PRODUCT(i) byte_of(weights, i) * byte_of(bytes, i)
    return sum + PRODUCT(0) + PRODUCT(1) + PRODUCT(2) + PRODUCT(3);
#endif
}
