/* A cube of level^2 points as a square picture of side level^3. Hald's layout has the entries in order, by
 * row. The tiled layout of OBS and GPUImage has the same size, with a square of red and green for each blue.
 */
#include "io/lut-file.h"
#include <math.h>

static const float *entry_at(const ClimgRaster *picture, int level, bool is_tiled, gsize index)
{
    const gsize n = (gsize)level * level, red = index % n, green = index / n % n, blue = index / n / n;
    const gsize pixel =
        is_tiled ? (blue / level * n + green) * picture->width + blue % level * n + red : index;
    return picture->values + pixel * picture->channels;
}

/* How much the entries change along green and blue, which is where the layouts differ. */
static double roughness(const ClimgRaster *picture, int level, bool is_tiled)
{
    const gsize n = (gsize)level * level;
    double sum = 0;
    for (gsize index = n / 2; index < n * n * (n - 1); index += n) {
        if (index / n % n == n - 1)
            continue;
        const float *here = entry_at(picture, level, is_tiled, index),
                    *greener = entry_at(picture, level, is_tiled, index + n),
                    *bluer = entry_at(picture, level, is_tiled, index + n * n);
        for (int c = 0; c < picture->channels; c++)
            sum += fabsf(greener[c] - here[c]) + fabsf(bluer[c] - here[c]);
    }
    return sum;
}

bool climg_lut_from_picture(ClimgLutFile *file, const ClimgRaster *picture, GError **error)
{
    const int level = (int)lround(cbrt(picture->width));
    if (picture->width != level * level * level || picture->height != picture->width || level < 2 ||
        level * level > CLIMG_MAX_CUBE_SIZE)
        return climg_invalid(
            error,
            "it is %dx%d, but a Hald picture is a square whose side is the cube of 2 to 16, such as 512",
            picture->width, picture->height);

    const bool is_tiled = roughness(picture, level, true) < roughness(picture, level, false) / 2;
    const guint count = picture->width * picture->height;
    g_array_set_size(file->numbers, 3 * count);
    for (guint i = 0; i < 3 * count; i++) {
        const float value =
            entry_at(picture, level, is_tiled, i / 3)[picture->channels < 3 ? 0 : i % 3] / picture->maximum;
        if (!isfinite(value))
            return climg_invalid(error, "it holds a number that is not finite");
        g_array_index(file->numbers, float, i) = value;
    }
    file->cube.points = level * level;
    return true;
}
