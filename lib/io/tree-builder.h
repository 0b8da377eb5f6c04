/* How the parser of each syntax makes the tree. */
#pragma once

#include "io/tree.h"

#define CLIMG_TREE_DEEPEST 64

typedef struct {
    ClimgNode *open[CLIMG_TREE_DEEPEST + 2]; /* from the root, with room for a leaf in the deepest level */
    int depth;
    int nodes;
    gsize longest_values;
} ClimgTreeBuilder;

/* These add a node to the innermost open one, and open it. `key` may be NULL. A leaf gets values only, and
 * does not count as a level. */
bool climg_tree_open(ClimgTreeBuilder *builder, const char *key, GError **error);
bool climg_tree_open_leaf(ClimgTreeBuilder *builder, const char *key, GError **error);
const ClimgNode *climg_tree_close(ClimgTreeBuilder *builder);
bool climg_tree_add_value(ClimgTreeBuilder *builder, const char *text, gsize length, GError **error);
/* A whole leaf. */
bool climg_tree_add_entry(ClimgTreeBuilder *builder, const char *key, const char *value, GError **error);

/* Only small arrays are taken. */
bool climg_tree_parse_npz(ClimgTreeBuilder *builder, const char *bytes, gsize size, GError **error);

/* `text` is printable ASCII, in lines that end with LF. */
bool climg_tree_parse_yaml(ClimgTreeBuilder *builder, const char *text, GError **error);
bool climg_tree_parse_xml(ClimgTreeBuilder *builder, const char *text, GError **error);
bool climg_tree_parse_ost(ClimgTreeBuilder *builder, const char *text, GError **error);
bool climg_tree_parse_ini(ClimgTreeBuilder *builder, char *text, GError **error);
bool climg_tree_parse_colmap(ClimgTreeBuilder *builder, char *text, GError **error);

bool climg_tree_is_ini(const char *text);
bool climg_tree_is_colmap(const char *text);
/* Where an oST file's first section starts, or NULL for another kind of file. */
const char *climg_tree_find_ost(const char *text);
