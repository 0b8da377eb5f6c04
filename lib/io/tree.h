/* What a YAML, JSON, XML, INI, oST, COLMAP or NumPy .npz file holds, as one kind of tree. */
#pragma once

#include "core/error.h"

typedef struct {
    char *key;           /* NULL for a document or an item of a list */
    GString *text;       /* its values up to the first child, in one string so that long lists cost little */
    GPtrArray *children; /* NULL if there are none */
} ClimgNode;

/* How much of a node's values is kept. */
#define CLIMG_TREE_SHORT_LISTS ((gsize)1 << 14)
#define CLIMG_TREE_WHOLE_LISTS ((gsize)G_MAXSSIZE)

/* The syntax is told from the content. The root's children are the file's documents. Nesting deeper than 64
 * is refused. */
ClimgNode *climg_tree_parse(const char *bytes, gsize size, gsize longest_values, GError **error);
void climg_node_free(ClimgNode *node);

#define FOR_EACH_CHILD(child, node)                                                       \
    for (const ClimgNode *child,                                                          \
             *const *next_ = (node)->children ? (gpointer)(node)->children->pdata : NULL, \
                    *const *end_ = next_ ? next_ + (node)->children->len : NULL;          \
         next_ != end_ && (child = *next_); next_++)

/* The first child with that key in any case, or NULL. */
const ClimgNode *climg_node_child(const ClimgNode *node, const char *key);

/* All the values in and below the node, with spaces between them. Very many are cut short with "...". */
char *climg_node_values(const ClimgNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgNode, climg_node_free)
