/* INI files, such as ZED's: [sections] of key=value lines. */
#include "io/text.h"
#include "io/tree-builder.h"

bool climg_tree_is_ini(const char *text)
{
    const char *line = climg_text_skip_comments(text, "#;[");
    const gsize length = strspn(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.- ");
    return length > 0 && line[length] == '=';
}

static bool read_line(ClimgTreeBuilder *builder, char *line, GError **error)
{
    const bool in_section = builder->depth > 1;
    if (*line == '[' && g_str_has_suffix(line, "]"))
        return (!in_section || climg_tree_close(builder)) && climg_tree_open(builder, line, error);
    char *value = strchr(line, '=');
    if (!value)
        return climg_invalid(error, "\"%.40s\" is neither a [section] nor key=value", line);
    *value++ = '\0';
    char *remark = strstr(value, " ;");
    if (remark && g_ascii_isalpha(remark[2 + strspn(remark + 2, " ")]))
        *remark = '\0';
    return climg_tree_add_entry(builder, g_strchomp(line), g_strstrip(g_strdelimit(value, "\"'", ' ')),
                                error);
}

bool climg_tree_parse_ini(ClimgTreeBuilder *builder, char *text, GError **error)
{
    if (!climg_tree_open(builder, NULL, error))
        return false;
    for (char *line; (line = climg_text_take_line(&text));)
        if (*line && *line != ';' && !read_line(builder, line, error))
            return false;
    return true;
}
