#include "io/lut-file.h"
#include "io/text.h"
#include <math.h>

#define SPACES " \t\v\f"

bool climg_lut_read_numbers(const char *line, GArray *numbers, GError **error)
{
    for (char *end; *(line += strspn(line, SPACES)); line = end) {
        const gsize length = strcspn(line, SPACES);
        const float number = (float)g_ascii_strtod(line, &end);
        if (end != line + length || !isfinite(number)) {
            g_autofree char *shown = g_utf8_make_valid(line, (gssize)MIN(length, 40));
            return climg_invalid(error, "\"%s\" is not a finite number%s", shown,
                                 g_ascii_isalpha(*line) ? " or a supported keyword" : "");
        }
        g_array_append_val(numbers, number);
    }
    return true;
}

bool climg_lut_read_exactly(const char *line, const char *what, guint count, GArray *numbers, GError **error)
{
    const guint before = numbers->len;
    return climg_lut_read_numbers(line, numbers, error) &&
           (numbers->len - before == count ||
            climg_invalid(error, "%s needs %u number%s, not %u", what, count, count == 1 ? "" : "s",
                          numbers->len - before));
}

float climg_lut_greatest_code(const GArray *numbers)
{
    float greatest = 0;
    for (guint i = 0; i < numbers->len; i++) {
        const float number = g_array_index(numbers, float, i);
        if (number < 0 || number != floorf(number))
            return -1;
        greatest = MAX(greatest, number);
    }
    return greatest;
}

static bool parse(ClimgLutFile *file, const char *bytes, gsize size, GError **error)
{
    const ClimgRasterParser parse_picture = climg_picture_parser(bytes, size);
    g_auto(ClimgRaster) picture = {0};
    if (parse_picture)
        return parse_picture(&picture, (const guint8 *)bytes, size, error) &&
               climg_lut_from_picture(file, &picture, error);
    if (!climg_check_text(bytes, size, error))
        return false;
    g_autofree char *text = climg_text_copy(bytes, size);
    return (climg_lut_is_3dl(text) ? climg_lut_parse_3dl : climg_lut_parse_cube)(file, text, error);
}

bool climg_lut_file_parse(ClimgLutFile *file, const char *bytes, gsize size, GError **error)
{
    const ClimgColorTable none = {.domain_max = {1, 1, 1}};
    *file = (ClimgLutFile){none, none, g_array_new(FALSE, FALSE, sizeof(float))};
    if (!parse(file, bytes, size, error))
        return false;
    file->curves.entries = (const float *)(gpointer)file->numbers->data;
    file->cube.entries = file->curves.entries + 3 * file->curves.points;
    return true;
}

void climg_lut_file_clear(ClimgLutFile *file)
{
    g_clear_pointer(&file->numbers, g_array_unref);
}
