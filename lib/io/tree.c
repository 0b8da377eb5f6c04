#include "io/npz.h"
#include "io/text.h"
#include "io/tree-builder.h"
#include <string.h>

enum {
    MOST_NODES = 500000,
    LONGEST_KEY = 64, /* no more is kept, since nothing that long is looked for */
};

void climg_node_free(ClimgNode *node)
{
    g_free(node->key);
    if (node->text)
        g_string_free(node->text, TRUE);
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_free(node);
}

bool climg_tree_open_leaf(ClimgTreeBuilder *builder, const char *key, GError **error)
{
    if (++builder->nodes > MOST_NODES)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "it is above the limit of %d keys and lists", MOST_NODES);

    ClimgNode *parent = builder->open[builder->depth], *node = g_new0(ClimgNode, 1);
    node->key = g_strndup(key, LONGEST_KEY);
    if (!parent->children)
        parent->children = g_ptr_array_new_with_free_func((GDestroyNotify)climg_node_free);
    g_ptr_array_add(parent->children, node);
    builder->open[++builder->depth] = node;
    return true;
}

bool climg_tree_open(ClimgTreeBuilder *builder, const char *key, GError **error)
{
    return builder->depth < CLIMG_TREE_DEEPEST
               ? climg_tree_open_leaf(builder, key, error)
               : climg_fail(error, CLIMG_ERROR_LIMIT, "it is nested deeper than the limit of %d",
                            CLIMG_TREE_DEEPEST);
}

const ClimgNode *climg_tree_close(ClimgTreeBuilder *builder)
{
    return builder->open[builder->depth--];
}

bool climg_tree_add_value(ClimgTreeBuilder *builder, const char *text, gsize length, GError **error)
{
    ClimgNode *node = builder->open[builder->depth];
    if (node->children)
        return climg_tree_open_leaf(builder, NULL, error) &&
               climg_tree_add_value(builder, text, length, error) && climg_tree_close(builder);
    node->text = node->text ? g_string_append_c(node->text, ' ') : g_string_new(NULL);
    g_string_append_len(node->text, text, (gssize)MIN(length, builder->longest_values + 1));
    g_string_truncate(node->text, builder->longest_values + 1);
    return true;
}

bool climg_tree_add_entry(ClimgTreeBuilder *builder, const char *key, const char *value, GError **error)
{
    return climg_tree_open_leaf(builder, key, error) &&
           climg_tree_add_value(builder, value, strlen(value), error) && climg_tree_close(builder);
}

/* Every key and number that matters is ASCII, so names and comments may be in any encoding. */
static GString *as_plain_ascii(const char *bytes, gsize size)
{
    GString *text = g_string_set_size(g_string_sized_new(0), size);
    char *to = text->str;
    const bool has_mark = climg_starts_with(bytes, size, CLIMG_BYTE_ORDER_MARK);
    for (gsize i = has_mark ? 3 : 0; i < size; i++) {
        const guchar byte = bytes[i];
        if (byte != '\r' || i + 1 == size || bytes[i + 1] != '\n')
            *to++ = byte > '~' ? '_' : byte >= ' ' ? (char)byte : byte == '\n' || byte == '\r' ? '\n' : ' ';
    }
    return g_string_truncate(text, to - text->str);
}

static bool parse(ClimgTreeBuilder *builder, const char *bytes, gsize size, GError **error)
{
    if (climg_is_zip(bytes, size))
        return climg_tree_parse_npz(builder, bytes, size, error);
    if (!climg_check_text(bytes, size, error))
        return false;

    g_autoptr(GString) plain = as_plain_ascii(bytes, size);
    const char *text = plain->str, *start = text + strspn(text, " \n");
    if (*start == '<')
        return climg_tree_parse_xml(builder, start, error);
    if (climg_tree_is_ini(text))
        return climg_tree_parse_ini(builder, plain->str, error);
    if (climg_tree_is_colmap(text))
        return climg_tree_parse_colmap(builder, plain->str, error);
    const char *section = climg_tree_find_ost(text);
    return section ? climg_tree_parse_ost(builder, section, error)
                   : climg_tree_parse_yaml(builder, text, error);
}

ClimgNode *climg_tree_parse(const char *bytes, gsize size, gsize longest_values, GError **error)
{
    ClimgNode *root = g_new0(ClimgNode, 1);
    if (!parse(&(ClimgTreeBuilder){.open = {root}, .longest_values = longest_values}, bytes, size, error))
        g_clear_pointer(&root, climg_node_free);
    return root;
}

const ClimgNode *climg_node_child(const ClimgNode *node, const char *key)
{
    FOR_EACH_CHILD (child, node)
        if (child->key && g_ascii_strcasecmp(child->key, key) == 0)
            return child;
    return NULL;
}

static void collect(const ClimgNode *node, GString *values)
{
    if (node->text)
        g_string_append_c(g_string_append(values, node->text->str), ' ');
    for (guint i = 0; node->children && i < node->children->len && values->len <= CLIMG_TREE_SHORT_LISTS; i++)
        collect(node->children->pdata[i], values);
}

char *climg_node_values(const ClimgNode *node)
{
    GString *values = g_string_new(NULL);
    collect(node, values);
    if (values->len > CLIMG_TREE_SHORT_LISTS)
        g_string_append(values, "...");
    return g_strstrip(g_string_free(values, FALSE));
}
