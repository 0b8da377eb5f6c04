/* A copy of the part of the source that a tile samples, in the group's own memory. Scattered reads are far
 * cheaper there, and need no border tests. It takes PATCH_BYTES. */
#include "common/sample.h"

#if GPU
typedef uint4 patch_chunk;
#else
typedef vuint patch_chunk;
#endif
#define CHUNK_BYTES ((int)sizeof(patch_chunk))
#define PATCH_CHUNKS (PATCH_BYTES / CHUNK_BYTES)

typedef struct {
    const SHARED uchar *bytes;
    int skew, pitch; /* bytes before the first pixel, and from row to row */
} patch;

/* Whether a patch may reach past the image's edge, where it then holds the border. */
INLINE bool patches_edge(const image im, const border edge)
{
    return GPU && CHUNK_BYTES % pixel_bytes(im) == 0 && edge.rule == CLIMG_BORDER_CONSTANT;
}

#if GPU
/* Replaces the bytes of a chunk from the `kept`th on. */
INLINE patch_chunk pad_chunk(const image im, patch_chunk chunk, int kept, const border edge)
{
    UNROLLED_FOR (i, 4) {
        uint constants = 0;
        UNROLLED_FOR (k, 4 / sample_bytes(im)) {
            const vuint bits = encode(im, (vfloat)edge.value[(i * 4 / sample_bytes(im) + k) % im.channels]);
            constants |= LANE(uint, bits, 0) << 8 * sample_bytes(im) * k;
        }
        const uint replaced = (uint)(0xffffffffUL << 8 * clamp(kept - 4 * i, 0, 4));
        LANE(uint, chunk, i) = bitselect(LANE(uint, chunk, i), constants, replaced);
    }
    return chunk;
}
#endif

/* `rows` rows of `across` chunks. Every item of the group must call it. */
INLINE patch load_patch(const image im, int left, int top, int across, int rows, const bool inside,
                        const border edge, SHARED patch_chunk *room)
{
    const patch loaded = {(const SHARED uchar *)room, GPU ? left * pixel_bytes(im) & (CHUNK_BYTES - 1) : 0,
                          across * CHUNK_BYTES};
    const global uchar *first = pixel_address(im, left, top) - loaded.skew;
#if GPU
    /* All loads are issued before any is used, to overlap their latency. */
    enum {
        TURNS = GREATER((PATCH_CHUNKS + GROUP_SIZE - 1) / GROUP_SIZE, 1) /* an array cannot be empty */
    };
    const float reciprocal = 1.0f / across;
    patch_chunk chunks[TURNS];
    int kept[TURNS];
    UNROLLED_FOR (turn, TURNS) {
        const int i = turn * GROUP_SIZE + ITEM, row = (int)((i + 0.5f) * reciprocal);
        const int along = i * CHUNK_BYTES - row * loaded.pitch,
                  byte = left * pixel_bytes(im) - loaded.skew + along;
        kept[turn] = inside                                       ? CHUNK_BYTES
                     : byte >= 0 && (uint)(top + row) < im.height ? im.width * pixel_bytes(im) - byte
                                                                  : 0;
        if (i < across * rows && kept[turn] > 0) {
            uint words[4];
            read_words(first + (row * im.stride + along), CHUNK_BYTES, im.alignment, words);
            chunks[turn] = vload4(0, words);
        }
    }
    UNROLLED_FOR (turn, TURNS)
        if (turn * GROUP_SIZE + ITEM < across * rows)
            room[turn * GROUP_SIZE + ITEM] =
                inside ? chunks[turn] : pad_chunk(im, chunks[turn], kept[turn], edge);
#else
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < across; i++) {
            room[row * across + i] =
                AT_ANY_ADDRESS(global, patch_chunk, first + row * im.stride + i * CHUNK_BYTES);
        }
#endif
    return loaded;
}

#if GPU
INLINE void gather_shared_words(const SHARED uchar *base, vint offsets, const int bytes, const int alignment,
                                vuint *words)
{
    FOR_EACH_LANE (lane) {
        const int offset = LANE(int, offsets, lane), skew = alignment < 4 ? offset & 3 : 0;
        const SHARED uint *around = (const SHARED uint *)(base + (offset - skew));
        UNROLLED_FOR (i, (bytes + 3) / 4)
            LANE(uint, words[i], lane) = bytes == 2      ? base[offset] | base[offset + 1] << 8
                                         : alignment < 4 ? bytes_from(around[i], around[i + 1], skew)
                                                         : around[i];
    }
}
#else
DEFINE_GATHER(gather_shared_words, SHARED)
#endif

/* As sample(), where `whole` is the first tap's place in the patch. */
INLINE encoded sample_patch(const image im, const patch source, coordinates x, coordinates y)
{
    const vint offsets = y.whole * source.pitch + x.whole * pixel_bytes(im) + source.skew;
    vuint words[TAPS][MOST_GATHERED_WORDS];
    UNROLLED_FOR (j, TAPS)
        gather_shared_words(source.bytes + j * source.pitch, offsets, TAPS * pixel_bytes(im),
                            common_alignment(pixel_bytes(im), 4), words[j]);
    return interpolate(im, words, x.fraction, y.fraction);
}
