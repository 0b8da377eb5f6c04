/* Both kernels see their images as rows of bytes, so a few builds serve every type. */
#include "common/image.h"

#define RUN_BYTES (4 * LANES)

INLINE void store_bytes(const image out, int x, int y, vuint words)
{
    global uchar *at = pixel_address(out, x, y);
    stream_ahead(at, RUN_BYTES);
    if (x + RUN_BYTES <= out.width)
        write_units(at, 4, 1, out.alignment, &words);
    else
        write_first_bytes(at, 1, LANES, (const uint *)&words, out.width - x);
}

#ifdef KERNEL_copy
KERNEL copy(IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, RUN_BYTES, 1, out.width, out.height) {
        vuint words;
        read_units(pixel_address(in, x, y), 4, 1, in.alignment, &words);
        store_bytes(out, x, y, words);
    }
}
#endif

#ifdef KERNEL_set
/* The pixels repeat after PHASES runs. */
typedef struct {
    uint words[PHASES][LANES];
} pattern;

KERNEL set(IMAGE_ARG(dst), const pattern pixels)
{
    const image out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, RUN_BYTES, 1, out.width, out.height) {
        /* Masked and not indexed, because a GPU serialises reads of its arguments at different addresses. */
        vuint words = 0;
        UNROLLED_FOR (phase, PHASES)
            FOR_EACH_LANE (i)
                LANE(uint, words, i) |= pixels.words[phase][i] & -((uint)x / RUN_BYTES % PHASES == phase);
        store_bytes(out, x, y, words);
    }
}
#endif
