/* Autodesk's .3dl: a line of the inputs along an axis, then integer entries with blue changing fastest.
 * Lustre's dialect puts "3DMESH" and "Mesh INPUT_BITS OUTPUT_BITS" before these, and "LUT8" and "gamma 1.0"
 * after. */
#include "io/lut-file.h"
#include "io/text.h"
#include <math.h>

typedef struct {
    GArray *inputs, *entries, *mesh, *gamma;
} Lines;

static void lines_clear(Lines *lines)
{
    g_array_unref(lines->inputs);
    g_array_unref(lines->entries);
    g_array_unref(lines->mesh);
    g_array_unref(lines->gamma);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

bool climg_lut_is_3dl(const char *text)
{
    g_autofree char *start = g_strndup(climg_text_skip_comments(text, "#<"), 40);
    return g_regex_match_simple("^(3DMESH|Mesh\\s|0(\\.0*)?[ \\t]+[1-9])", start,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool read_line(Lines *lines, const char *line, GError **error)
{
    if (!*line || *line == '<' || g_ascii_strcasecmp(line, "3DMESH") == 0 ||
        g_ascii_strcasecmp(line, "LUT8") == 0)
        return true;
    if (g_ascii_strncasecmp(line, "Mesh", strlen("Mesh")) == 0)
        return climg_lut_read_exactly(line + strlen("Mesh"), "Mesh", 2, lines->mesh, error);
    if (g_ascii_strncasecmp(line, "gamma", strlen("gamma")) == 0)
        return climg_lut_read_exactly(line + strlen("gamma"), "gamma", 1, lines->gamma, error) &&
               (g_array_index(lines->gamma, float, 0) == 1 ||
                climg_invalid(error, "a gamma other than 1 is not supported"));
    return lines->inputs->len ? climg_lut_read_exactly(line, "an entry", 3, lines->entries, error)
                              : climg_lut_read_numbers(line, lines->inputs, error);
}

/* Tools disagree on what uneven inputs mean. Even ones are rounded, and often end one short: 0 64 ... 960
 * 1023. */
static bool check_inputs(const GArray *inputs, GError **error)
{
    if (inputs->len < 2 || inputs->len > CLIMG_MAX_CUBE_SIZE)
        return climg_invalid(error, "its first line must have from 2 to the limit of %d inputs",
                             CLIMG_MAX_CUBE_SIZE);
    const double last = g_array_index(inputs, float, inputs->len - 1);
    for (guint i = 0; i < inputs->len; i++)
        if (fabs(g_array_index(inputs, float, i) - last * i / (inputs->len - 1)) > 2)
            return climg_invalid(error,
                                 "its inputs are unevenly spaced, and such a .3dl shaper is not supported");
    return true;
}

/* With no Mesh line, the depth is the least usual one that the entries overshoot by no more than twice. */
static double full_scale_of(const Lines *lines)
{
    if (lines->mesh->len)
        return exp2f(CLAMP(g_array_index(lines->mesh, float, 1), 1, 32)) - 1;
    float greatest = 0;
    for (guint i = 0; i < lines->entries->len; i++)
        greatest = MAX(greatest, g_array_index(lines->entries, float, i));
    if (greatest < 4 && climg_lut_greatest_code(lines->entries) < 0)
        return 1;
    return greatest < 512 ? 255 : greatest < 2048 ? 1023 : greatest < 8192 ? 4095 : 65535;
}

bool climg_lut_parse_3dl(ClimgLutFile *file, char *text, GError **error)
{
    g_auto(Lines) lines = {g_array_new(FALSE, FALSE, sizeof(float)), g_array_new(FALSE, FALSE, sizeof(float)),
                           g_array_new(FALSE, FALSE, sizeof(float)),
                           g_array_new(FALSE, FALSE, sizeof(float))};
    const char *line;
    for (int number = 1; (line = climg_text_take_line(&text)); number++)
        if (!read_line(&lines, line, error)) {
            g_prefix_error(error, "line %d: ", number);
            return false;
        }
    if (!check_inputs(lines.inputs, error))
        return false;
    const guint n = lines.inputs->len;
    if (lines.entries->len != 3 * n * n * n)
        return climg_invalid(error, "its %u inputs call for %u entries, but it has %u", n, n * n * n,
                             lines.entries->len / 3);

    const double full_scale = full_scale_of(&lines);
    g_array_set_size(file->numbers, lines.entries->len);
    for (guint i = 0; i < n * n * n; i++) {
        const guint red = i % n, green = i / n % n, blue = i / n / n, from = (red * n + green) * n + blue;
        for (guint c = 0; c < 3; c++)
            g_array_index(file->numbers, float, 3 * i + c) =
                (float)(g_array_index(lines.entries, float, 3 * from + c) / full_scale);
    }
    file->cube.points = (int)n;
    return true;
}
