/* The .cube format, in Adobe's dialect and in DaVinci Resolve's, and Panasonic's .vlt, which has its
 * keywords. */
#include "io/lut-file.h"
#include "io/text.h"
#include <math.h>

/* Video range, as Resolve has it: 64 to 940 in 10 bits. */
#define VIDEO_BLACK (64.0 / 1023)
#define VIDEO_SPAN (876.0 / 1023)

#define VLT_FULL_SCALE 4095

/* What a keyword sets, and the numbers that it came with. */
enum {
    CURVE_SIZE,
    CUBE_SIZE,
    CURVE_RANGE,
    CUBE_RANGE,
    DOMAIN_MIN,
    DOMAIN_MAX,
    VIDEO_RANGE_IN,
    VIDEO_RANGE_OUT,
    KEYWORDS,
};

static const struct {
    const char *name;
    int count;
} keywords[] = {
    [CURVE_SIZE] = {"LUT_1D_SIZE", 1},
    [CUBE_SIZE] = {"LUT_3D_SIZE", 1},
    [CURVE_RANGE] = {"LUT_1D_INPUT_RANGE", 2},
    [CUBE_RANGE] = {"LUT_3D_INPUT_RANGE", 2},
    [DOMAIN_MIN] = {"DOMAIN_MIN", 3},
    [DOMAIN_MAX] = {"DOMAIN_MAX", 3},
    [VIDEO_RANGE_IN] = {"LUT_IN_VIDEO_RANGE", 0},
    [VIDEO_RANGE_OUT] = {"LUT_OUT_VIDEO_RANGE", 0},
};

typedef struct {
    bool given[KEYWORDS];
    float values[KEYWORDS][3];
} Header;

static bool starts_with_word(const char *line, const char *word)
{
    return g_ascii_strncasecmp(line, word, strlen(word)) == 0 && strchr(" \t\"", line[strlen(word)]);
}

static bool check_size(const Header *header, int keyword, GError **error)
{
    const float size = header->values[keyword][0];
    const int limit = keyword == CURVE_SIZE ? CLIMG_MAX_CURVE_SIZE : CLIMG_MAX_CUBE_SIZE;
    return (size >= 2 && size <= (float)limit && size == floorf(size)) ||
           climg_invalid(error, "%s must be a whole number from 2 to the limit of %d", keywords[keyword].name,
                         limit);
}

static bool read_keyword(Header *header, int keyword, const char *line, GError **error)
{
    const char *name = keywords[keyword].name;
    if (header->given[keyword])
        return climg_invalid(error, "%s is given twice", name);
    header->given[keyword] = true;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(float));
    if (!climg_lut_read_exactly(line + strlen(name), name, keywords[keyword].count, numbers, error))
        return false;
    for (guint i = 0; i < numbers->len; i++)
        header->values[keyword][i] = g_array_index(numbers, float, i);
    return keyword > CUBE_SIZE || check_size(header, keyword, error);
}

static bool read_line(Header *header, GArray *numbers, const char *line, GError **error)
{
    for (int i = 0; g_ascii_isalpha(*line) && i < KEYWORDS; i++)
        if (starts_with_word(line, keywords[i].name))
            return read_keyword(header, i, line, error);
    return !*line || starts_with_word(line, "TITLE") ||
           climg_lut_read_exactly(line, "an entry", 3, numbers, error);
}

/* Adobe's DOMAIN lines describe the input, and so belong to the first table. */
static bool describe_table(ClimgColorTable *table, const Header *header, int size, int range, GError **error)
{
    const bool is_first = size == CURVE_SIZE || !header->given[CURVE_SIZE];
    table->points = (int)header->values[size][0];
    for (int c = 0; table->points && c < 3; c++) {
        table->domain_min[c] = header->values[range][0];
        table->domain_max[c] = header->given[range] ? header->values[range][1] : 1;
        if (is_first && header->given[DOMAIN_MIN])
            table->domain_min[c] = header->values[DOMAIN_MIN][c];
        if (is_first && header->given[DOMAIN_MAX])
            table->domain_max[c] = header->values[DOMAIN_MAX][c];
        if (table->domain_max[c] <= table->domain_min[c])
            return climg_invalid(error, "%s must end above its start",
                                 header->given[range] ? keywords[range].name : "the DOMAIN");
        if (is_first && header->given[VIDEO_RANGE_IN]) {
            table->domain_min[c] = (table->domain_min[c] - VIDEO_BLACK) / VIDEO_SPAN;
            table->domain_max[c] = (table->domain_max[c] - VIDEO_BLACK) / VIDEO_SPAN;
        }
    }
    return true;
}

/* A .vlt says what it is in a comment. One that has lost it still shows by its size and its 12-bit codes. */
static bool find_full_scale(const ClimgLutFile *file, bool says_vlt, double *full_scale, GError **error)
{
    const float greatest = climg_lut_greatest_code(file->numbers);
    const bool is_vlt = greatest > 1 && greatest <= VLT_FULL_SCALE &&
                        (says_vlt || (file->cube.points == 17 && greatest > 1023));
    *full_scale = is_vlt ? VLT_FULL_SCALE : 1;
    return is_vlt || greatest < 128 || file->cube.points == 0 ||
           climg_invalid(error, "its entries are whole numbers up to %.0f, but a .cube's full scale is 1",
                         greatest);
}

bool climg_lut_parse_cube(ClimgLutFile *file, char *text, GError **error)
{
    g_autofree char *start = g_ascii_strdown(text, (gssize)MIN(strlen(text), 256));
    Header header = {0};
    const char *line;
    for (int number = 1; (line = climg_text_take_line(&text)); number++)
        if (!read_line(&header, file->numbers, line, error)) {
            g_prefix_error(error, "line %d: ", number);
            return false;
        }
    if (!describe_table(&file->curves, &header, CURVE_SIZE, CURVE_RANGE, error) ||
        !describe_table(&file->cube, &header, CUBE_SIZE, CUBE_RANGE, error))
        return false;

    const guint wanted = file->curves.points + file->cube.points * file->cube.points * file->cube.points;
    if (wanted == 0)
        return climg_invalid(error, "it has neither LUT_1D_SIZE nor LUT_3D_SIZE");
    if (file->numbers->len != 3 * wanted)
        return climg_invalid(error, "its size calls for %u entries, but it has %u", wanted,
                             file->numbers->len / 3);

    double full_scale;
    if (!find_full_scale(file, strstr(start, "vlt file"), &full_scale, error))
        return false;
    const double black = header.given[VIDEO_RANGE_OUT] ? VIDEO_BLACK : 0,
                 span = header.given[VIDEO_RANGE_OUT] ? VIDEO_SPAN : 1;
    for (guint i = file->cube.points ? 3 * file->curves.points : 0; i < file->numbers->len; i++) {
        float *entry = &g_array_index(file->numbers, float, i);
        *entry = (float)fmax(fmin((*entry / full_scale - black) / span, G_MAXFLOAT), -G_MAXFLOAT);
    }
    return true;
}
