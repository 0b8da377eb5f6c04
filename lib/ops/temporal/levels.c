#include "ops/temporal/levels.h"
#include "core/image.h"

bool climg_levels_add_halves(ClimgLevels *levels, const ClimgImage *picture, int least_side, int most,
                             GError **error)
{
    while (levels->count < most) {
        const int width = climg_divide_up(picture->width, 2), height = climg_divide_up(picture->height, 2);
        if (MIN(width, height) < least_side)
            break;
        ClimgImage *half = &levels->images[levels->count++];
        if (!climg_scratch_image(half, picture, width, height, picture->depth, picture->channels, error) ||
            !climg_pyr_down(picture, half, error))
            return false;
        picture = half;
    }
    return true;
}

void climg_levels_clear(ClimgLevels *levels)
{
    while (levels->count > 0)
        climg_image_clear(&levels->images[--levels->count]);
}
