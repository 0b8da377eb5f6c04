/* OpenCV's HSV. Hue runs to `hue_scale`, and saturation and value to `full_scale`. */
#include "common/image.h"

/* With `whole_hues`, a hue that would round up to a full turn becomes 0. */
INLINE pixels rgb_to_hsv(pixels rgb, float full_scale, float hue_scale, const bool whole_hues)
{
    const vfloat r = rgb.channel[0], g = rgb.channel[1], b = rgb.channel[2];
    const vfloat value = GREATER(GREATER(r, g), b), chroma = value - LESSER(LESSER(r, g), b);
    const vfloat sixths = value == r ? g - b : value == g ? b - r + 2 * chroma : r - g + 4 * chroma;
    const vfloat hue = chroma > 0 ? sixths * (hue_scale / 6) / chroma : (vfloat)0;

    rgb.channel[0] = hue < (whole_hues ? -0.5f : 0) ? hue + hue_scale : hue;
    rgb.channel[1] = value > 0 ? chroma * full_scale / value : (vfloat)0;
    rgb.channel[2] = value;
    return rgb;
}

INLINE pixels hsv_to_rgb(pixels hsv, float full_scale, float hue_scale)
{
    const vfloat value = hsv.channel[2], chroma = value * hsv.channel[1] * (1 / full_scale);
    const vfloat turns = hsv.channel[0] * (1 / hue_scale);
    UNROLLED_FOR (c, 3) {
        const vfloat shifted = turns + (5 - 2 * c) / 6.0f;
        const vfloat sixths = 6 * (shifted - CONVERT(float, floor_to_int(shifted)));
        hsv.channel[c] = value - chroma * limit(LESSER(sixths, 4 - sixths), 0, 1);
    }
    return hsv;
}
