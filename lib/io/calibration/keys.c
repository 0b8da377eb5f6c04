#include "io/calibration/spellings.h"
#include "io/numbers.h"
#include <string.h>

/* Keys with a longer path are ignored, since no camera is nested so deeply. */
#define LONGEST_SCOPE 128

typedef struct {
    ClimgKeys keys;
    const ClimgNode *last_leaf;
} Collector;

/* Where a node is. */
typedef struct {
    const char *scope;
    const char *parent, *parent_scope; /* the name of the key above it, and that key's scope */
} Place;

static const char *keep(Collector *collector, char *text)
{
    const char *kept = g_string_chunk_insert(collector->keys.strings, text);
    g_free(text);
    return kept;
}

static bool has_keys_below(const ClimgNode *node)
{
    FOR_EACH_CHILD (child, node)
        if (child->key || has_keys_below(child))
            return true;
    return false;
}

static const ClimgNode *last_leaf(const ClimgNode *node)
{
    return node->children ? last_leaf(node->children->pdata[node->children->len - 1]) : node;
}

static bool is_list(ClimgKeyMeaning meaning)
{
    return (meaning >= KEY_CAMERA_MATRIX && meaning < KEY_FX) || meaning == KEY_WIDTH_AND_HEIGHT;
}

/* k1 is a coefficient, but K1 with nine numbers is the first camera's matrix. The count tells them apart. */
static bool means(const char *name, bool has_several, ClimgKey *key)
{
    const bool is_known = climg_key_look_up(name, key);
    const bool is_single = key->meaning >= KEY_FX && key->meaning <= KEY_BETA;
    const bool needs_several = strlen(name) == 1 && is_list(key->meaning) && *key->text;
    if (is_known &&
        (has_several ? !(is_single && strlen(name) == 2 && g_ascii_isdigit(name[1])) : !needs_several))
        return true;
    key->meaning = KEY_UNKNOWN;
    return false;
}

/* The camera that a name such as K_left, mtxL, rightD or M2 is for; NULL if it is no such name. */
static char *split_label(const char *name, bool has_several, ClimgKey *key)
{
    static const char *const labels[][2] = {
        {"left", "left"}, {"right", "right"}, {"l", "left"}, {"r", "right"}};
    const gsize length = strlen(name);
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        const gsize size = strlen(labels[i][0]);
        g_autofree char *start = g_strndup(name, length - MIN(size, length));
        if ((g_str_has_suffix(name, labels[i][0]) && means(start, has_several, key)) ||
            (g_str_has_prefix(name, labels[i][0]) && length > 2 && means(name + size, has_several, key)))
            return g_strdup(labels[i][1]);
    }

    const char *number = name + strcspn(name, "0123456789");
    const gsize digits = strspn(number, "0123456789");
    g_autofree char *before = g_strndup(name, number - name),
                    *rest = g_strconcat(before, number + digits, NULL);
    const bool is_numbered =
        digits && (means(rest, has_several, key) ||
                   (g_str_equal(before, "cam") && means(number + digits, has_several, key)));
    return is_numbered ? g_strndup(number, digits) : NULL;
}

static void interpret(Collector *collector, ClimgKey *key, Place place)
{
    const bool has_several = strpbrk(key->text, " ,x") != NULL;
    g_autofree char *joined = g_strconcat(place.parent, key->name, NULL);
    if (*place.parent && means(joined, has_several, key)) {
        key->scope = place.parent_scope;
    } else if (g_ascii_strcasecmp(key->shown, "camera_resolution") == 0) {
        key->meaning = KEY_HEIGHT_AND_WIDTH; /* in the one tool that spells it so */
    } else if (!means(key->name, has_several, key)) {
        g_autofree char *label = split_label(key->name, has_several, key);
        if (label)
            key->scope = keep(collector, g_strconcat(place.scope, label, "/", NULL));
    }
}

static double child_number(const ClimgNode *node, const char *key)
{
    const ClimgNode *child = climg_node_child(node, key);
    return child && child->text ? g_ascii_strtod(child->text->str, NULL) : 0;
}

/* A matrix's numbers are trusted over the rows and cols beside them, unless the file ends with too few. */
static bool is_cut(const ClimgNode *node, const ClimgNode *values, const char *text)
{
    if (!values || (values->text && !*text))
        return true;
    g_autoptr(GArray) numbers = climg_parse_numbers(text, "", NULL);
    return numbers && numbers->len > 0 &&
           numbers->len < child_number(node, "rows") * child_number(node, "cols");
}

static void add_key(Collector *collector, const ClimgNode *node, const ClimgNode *values, const char *name,
                    Place place)
{
    ClimgKey key = {.scope = place.scope,
                    .name = name,
                    .shown = keep(collector, g_strdup(node->key)),
                    .text = values ? keep(collector, climg_node_values(values)) : "",
                    .is_last = last_leaf(node) == collector->last_leaf};
    interpret(collector, &key, place);
    key.is_cut = key.is_last && is_list(key.meaning) && is_cut(node, values, key.text);
    g_array_append_val(collector->keys.list, key);
}

static const char *name_of(Collector *collector, const char *text)
{
    g_autofree char *squashed = climg_key_squash(text);
    return keep(collector, climg_key_abbreviate(squashed));
}

static Place enter(Collector *collector, Place place, const char *key)
{
    g_autofree char *squashed = climg_key_squash(key);
    const char *name = name_of(collector, key);
    const char *scope = climg_key_is_group(name)
                            ? place.scope
                            : keep(collector, g_strconcat(place.scope, squashed, "/", NULL));
    return (Place){scope, name, place.scope};
}

static void collect_children(Collector *collector, const ClimgNode *node, Place place);

static void collect_keyed(Collector *collector, const ClimgNode *node, Place place)
{
    const char *key = node->key;
    for (const char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        g_autofree char *level = g_strndup(key, dot - key);
        place = enter(collector, place, level);
    }
    const char *name = name_of(collector, key);
    ClimgKey known;
    climg_key_look_up(name, &known);

    const ClimgNode *data = climg_node_child(node, "data");
    if (!has_keys_below(node) || known.meaning >= KEY_GYROFLOW)
        add_key(collector, node, node, name, place);
    else if (data ? !has_keys_below(data)
                  : is_list(known.meaning) && climg_node_child(node, "rows") && node->children->len <= 3)
        add_key(collector, node, data, name, place);
    if (!data || has_keys_below(data) || known.meaning == KEY_DISTORTION)
        collect_children(collector, node, enter(collector, place, key));
}

/* The items of a list are numbered by their place in it, or as [number, {...}] says. */
static void collect_item(Collector *collector, const ClimgNode *item, guint index, Place place)
{
    const bool has_number = item->text && item->children->len == 1 && g_ascii_isdigit(*item->text->str);
    const guint64 number = has_number ? g_ascii_strtoull(item->text->str, NULL, 10) : index;
    const char *scope = keep(collector, g_strdup_printf("%s#%" G_GUINT64_FORMAT "/", place.scope, number));
    collect_children(collector, has_number ? item->children->pdata[0] : item, (Place){scope, ""});
}

static void collect_children(Collector *collector, const ClimgNode *node, Place place)
{
    if (strlen(place.scope) > LONGEST_SCOPE)
        return;
    bool has_keys = false;
    FOR_EACH_CHILD (child, node)
        if (child->key) {
            has_keys = true;
            collect_keyed(collector, child, place);
        }
    guint index = 0;
    FOR_EACH_CHILD (child, node) {
        if (child->key || !has_keys_below(child))
            continue;
        if (has_keys) /* a YAML merge, whose keys give way to those above */
            collect_children(collector, child, place);
        else
            collect_item(collector, child, index++, place);
    }
}

ClimgKeys climg_keys_collect(const ClimgNode *root)
{
    Collector collector = {{g_array_sized_new(FALSE, FALSE, sizeof(ClimgKey), 64), g_string_chunk_new(4096)},
                           last_leaf(root)};
    FOR_EACH_CHILD (document, root)
        collect_children(&collector, document, (Place){"", ""});
    return collector.keys;
}

void climg_keys_clear(ClimgKeys *keys)
{
    g_clear_pointer(&keys->list, g_array_unref);
    g_clear_pointer(&keys->strings, g_string_chunk_free);
}

const ClimgKey *climg_keys_find(const ClimgKeys *keys, const char *scope, ClimgKeyMeaning meaning)
{
    const ClimgKey *best = NULL;
    FOR_EACH_KEY (key, keys) {
        if (key->meaning != meaning ||
            (scope && !(meaning >= KEY_DISTORTION_MODEL ? g_str_has_prefix(scope, key->scope)
                                                        : g_str_equal(scope, key->scope))))
            continue;
        const gssize nearer = best && scope ? (gssize)strlen(key->scope) - (gssize)strlen(best->scope) : 0;
        if (!best || nearer > 0 || (nearer == 0 && key->preference < best->preference))
            best = key;
    }
    return best;
}

const ClimgKey *climg_keys_find_name(const ClimgKeys *keys, const char *name)
{
    FOR_EACH_KEY (key, keys)
        if (g_str_equal(key->name, name))
            return key;
    return NULL;
}

bool climg_key_number(const ClimgKey *key, double *number, GError **error)
{
    bool given;
    return !key || climg_parse_optional_numbers(key->text, key->shown, 1, number, &given, error);
}

bool climg_key_is_set(const ClimgKey *key, double neutral)
{
    if (!key || g_ascii_strcasecmp(key->text, "false") == 0)
        return false;
    char *end;
    const double number = g_ascii_strtod(key->text, &end);
    return *end || (number != 0 && number != neutral);
}

GArray *climg_key_numbers(const ClimgKey *key, GError **error)
{
    return climg_parse_numbers(key ? key->text : NULL, key ? key->shown : NULL, error);
}
