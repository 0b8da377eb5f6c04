/* COLMAP's cameras.txt: a line for each camera, with its id, model, width, height and parameters. */
#include "io/text.h"
#include "io/tree-builder.h"

/* The keys that each model's numbers become. */
static const char *const models[][2] = {
    {"SIMPLE_PINHOLE", "f cx cy"},
    {"PINHOLE", "fx fy cx cy"},
    {"SIMPLE_RADIAL", "f cx cy k1"},
    {"RADIAL", "f cx cy k1 k2"},
    {"OPENCV", "fx fy cx cy k1 k2 p1 p2"},
    {"FULL_OPENCV", "fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6"},
    {"OPENCV_FISHEYE", "fx fy cx cy k1 k2 k3 k4"},
    {"SIMPLE_RADIAL_FISHEYE", "f cx cy k1"},
    {"RADIAL_FISHEYE", "f cx cy k1 k2"},
};

bool climg_tree_is_colmap(const char *text)
{
    g_autofree char *start = g_strndup(climg_text_skip_comments(text, "#"), 80);
    return g_regex_match_simple("^\\d+ +[A-Za-z_]{3,} +\\d", start, 0, 0);
}

static bool add_number(ClimgTreeBuilder *builder, const char *key, const char *word, GError **error)
{
    char *end, moved[G_ASCII_DTOSTR_BUF_SIZE];
    const double number = g_ascii_strtod(word, &end);
    if (*key == 'c' && !*end) /* its pixel centres lie on halves */
        word = g_ascii_dtostr(moved, sizeof moved, number - 0.5);
    return g_str_equal(key, "f") ? climg_tree_add_entry(builder, "fx", word, error) &&
                                       climg_tree_add_entry(builder, "fy", word, error)
                                 : climg_tree_add_entry(builder, key, word, error);
}

static const char *take_word(char **line)
{
    char *word = *line + strspn(*line, " "), *end = word + strcspn(word, " ");
    *line = end + (*end != '\0');
    *end = '\0';
    return word;
}

static bool read_camera(ClimgTreeBuilder *builder, char *line, GError **error)
{
    const char *id = take_word(&line), *model = take_word(&line), *parameters = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(models); i++)
        if (g_ascii_strcasecmp(model, models[i][0]) == 0)
            parameters = models[i][1];
    if (!climg_tree_add_entry(builder, "distortion_model", model, error))
        return false;

    /* Another model is refused only if its camera is chosen. */
    g_autofree char *names = g_strconcat("width height ", parameters ? parameters : "f", NULL);
    char *rest = names;
    while (*rest && *line)
        if (!add_number(builder, take_word(&rest), take_word(&line), error))
            return false;
    return (!*rest && (!*line || !parameters)) ||
           climg_invalid(error, "camera %.20s has too %s numbers for its model", id, *rest ? "few" : "many");
}

bool climg_tree_parse_colmap(ClimgTreeBuilder *builder, char *text, GError **error)
{
    if (!climg_tree_open(builder, NULL, error))
        return false;
    for (char *line; (line = climg_text_take_line(&text));)
        if (*line && !(climg_tree_open(builder, NULL, error) && read_camera(builder, line, error) &&
                       climg_tree_close(builder)))
            return false;
    return true;
}
