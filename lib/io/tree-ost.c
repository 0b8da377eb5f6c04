/* ROS's oST files: [sections], and in them keys of one or more words, each followed by its numbers. A stereo
 * pair is two such files end to end, so the cameras become cam0 and cam1, as in Kalibr's files. */
#include "io/text.h"
#include "io/tree-builder.h"
#include <string.h>

const char *climg_tree_find_ost(const char *text)
{
    static const char first_section[] = "[image]";
    for (const char *line = text; *(line += strspn(line, " \n")); line += strcspn(line, "\n"))
        if (g_ascii_strncasecmp(line, first_section, strlen(first_section)) == 0)
            return line;
    return NULL;
}

static bool is_number(const char *word)
{
    return strchr("0123456789+-.", *word) || g_ascii_strncasecmp(word, "nan", 3) == 0 ||
           g_ascii_strncasecmp(word, "inf", 3) == 0;
}

/* Reads a key and its numbers, and returns what follows them, or NULL. A camera is complete once it has all
 * of its projection, which comes last. */
static const char *read_entry(ClimgTreeBuilder *builder, const char *text, bool *is_complete, GError **error)
{
    g_autoptr(GString) key = g_string_new(NULL);
    for (; !strchr("\n#", *text) && !is_number(text); text += strspn(text, " ")) {
        const gsize length = strcspn(text, " \n#");
        g_string_append_len(key->len ? g_string_append_c(key, '_') : key, text, (gssize)length);
        text += length;
    }
    if (!climg_tree_open(builder, key->str, error))
        return NULL;
    int count = 0;
    for (; *(text = climg_text_skip_comments(text, "#;")) && is_number(text); count++) {
        const gsize length = strcspn(text, " \n#");
        if (!climg_tree_add_value(builder, text, length, error))
            return NULL;
        text += length;
    }
    climg_tree_close(builder);
    *is_complete |= g_ascii_strncasecmp(key->str, "projection", strlen("projection")) == 0 && count >= 12;
    return text;
}

static bool open_camera(ClimgTreeBuilder *builder, int index, GError **error)
{
    g_autofree char *name = g_strdup_printf("cam%d", index);
    return climg_tree_open(builder, name, error);
}

bool climg_tree_parse_ost(ClimgTreeBuilder *builder, const char *text, GError **error)
{
    int cameras = 0;
    bool has_matrix = false, is_complete = false;
    if (!climg_tree_open(builder, NULL, error) || !open_camera(builder, cameras++, error))
        return false;
    while (text && *(text = climg_text_skip_comments(text, "#;"))) {
        if (*text != '[') {
            has_matrix |= g_ascii_strncasecmp(text, "camera", strlen("camera")) == 0;
            text = read_entry(builder, text, &is_complete, error);
            continue;
        }
        if (has_matrix && climg_tree_close(builder) && !open_camera(builder, cameras++, error))
            return false;
        has_matrix = false;
        is_complete &= g_ascii_strncasecmp(text, "[image", strlen("[image")) != 0;
        text += strcspn(text, "\n");
    }
    return text && (is_complete ||
                    climg_invalid(error, "it is truncated: it ends before the 12 numbers of a projection"));
}
