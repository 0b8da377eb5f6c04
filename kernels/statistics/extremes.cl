/* Lowers each word of `places` to the first index, by rows, at which its value occurs. */
#include "statistics/samples.h"

KERNEL find_places(IMAGE_ARG(src), IMAGE_ARG(places), const sample least, const sample greatest)
{
    const image in = IMAGE(src);
    volatile global uint *firsts = (volatile global uint *)IMAGE(places).bytes;
    uint least_at = UINT_MAX, greatest_at = UINT_MAX;
    FOR_EACH_RUN (x, y, in.width, in.height) {
        sample value;
        read_run(in, x, y, 1, &value);
        const uint index = (uint)y * in.width + x;
        least_at = value == least ? min(least_at, index) : least_at;
        greatest_at = value == greatest ? min(greatest_at, index) : greatest_at;
    }
    /* Looking first spares a flat picture an atomic operation for every item. */
    if (least_at < firsts[0])
        atomic_min(&firsts[0], least_at);
    if (greatest_at < firsts[1])
        atomic_min(&firsts[1], greatest_at);
}
