/* Between 4:2:2 planes and v210, which holds six pixels in four words of three samples: U Y V Y U Y V Y U Y V
 * Y. A position across is one such block. */
#include "common/image.h"

#define BLOCK_SAMPLES 12

/* Of a block's sample. Past the end of the row it is the last one's. */
INLINE global ushort *sample_address(const image luma, const image blue, const image red, int block, int y,
                                     const int i)
{
    const image plane = i % 2 ? luma : i % 4 ? red : blue;
    const int x = i % 2 ? 6 * block + i / 2 : 3 * block + i / 4;
    return (global ushort *)pixel_address(plane, LESSER(x, plane.width - 1), y);
}

KERNEL v210(IMAGE_ARG(blocks), IMAGE_ARG(luma), IMAGE_ARG(blue), IMAGE_ARG(red))
{
    const image packed = IMAGE(blocks);
    FOR_EACH_RUN (x, y, packed.width, packed.height) {
        global uint *at = (global uint *)pixel_address(packed, x, y);
        uint words[4] = {0};
        UNROLLED_FOR (word, PACKS ? 0 : 4)
            words[word] = at[word];
        /* From the end, so that a row's last sample is written after the spare ones that share its address.
         */
        UNROLLED_FOR (turn, BLOCK_SAMPLES) {
            const int i = BLOCK_SAMPLES - 1 - turn, shift = i % 3 * 10;
            global ushort *value = sample_address(IMAGE(luma), IMAGE(blue), IMAGE(red), x, y, i);
            if (PACKS)
                words[i / 3] |= (uint)*value << shift;
            else
                *value = words[i / 3] >> shift & 1023;
        }
        UNROLLED_FOR (word, PACKS ? 4 : 0)
            at[word] = words[word];
    }
}
