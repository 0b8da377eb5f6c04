#include "io/calibration/cameras.h"
#include <string.h>

#define MOST_CAMERAS 1000

static const char *const sides[] = {"left", "right"};

const char *climg_scope_name(const char *scope)
{
    const char *slash = *scope ? g_strrstr_len(scope, (gssize)strlen(scope) - 1, "/") : NULL;
    return slash ? slash + 1 : scope;
}

/* A number is returned as the file has it. */
static ClimgCameraLabel read_label(const char *scope, int *number)
{
    const char *name = climg_scope_name(scope), *digits = name + strcspn(name, "0123456789");
    for (*number = 0; *number < (int)G_N_ELEMENTS(sides); ++*number)
        if (strstr(name, sides[*number]))
            return CLIMG_LABEL_SIDE;
    *number = (int)MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXINT);
    if (!*digits || digits[strspn(digits, "0123456789")] != '/')
        return CLIMG_LABEL_NONE;
    return *name == '#' || (g_str_has_prefix(name, "cam") && digits == name + strlen("cam"))
               ? CLIMG_LABEL_SIDE
               : CLIMG_LABEL_NUMBER;
}

static int first_number(const ClimgKeys *keys)
{
    int number;
    FOR_EACH_KEY (key, keys)
        if (key->meaning != KEY_UNKNOWN && read_label(key->scope, &number) == CLIMG_LABEL_NUMBER &&
            number == 0)
            return 0;
    return 1;
}

static ClimgCameraKeys *find_scope(const GArray *cameras, const char *scope)
{
    for (guint i = 0; i < cameras->len; i++)
        if (g_str_equal(g_array_index(cameras, ClimgCameraKeys, i).scope, scope))
            return &g_array_index(cameras, ClimgCameraKeys, i);
    return NULL;
}

GArray *climg_cameras_list(const ClimgKeys *keys)
{
    GArray *cameras = g_array_new(FALSE, FALSE, sizeof(ClimgCameraKeys));
    int tries = 0;
    FOR_EACH_KEY (key, keys) {
        if ((key->meaning != KEY_CAMERA_MATRIX && key->meaning != KEY_FX) || !*key->text ||
            tries++ >= MOST_CAMERAS)
            continue;
        if (!find_scope(cameras, key->scope))
            g_array_append_vals(cameras, &(ClimgCameraKeys){keys, key->scope}, 1);
        find_scope(cameras, key->scope)->has_matrix |= key->meaning == KEY_CAMERA_MATRIX;
    }

    const int first = first_number(keys);
    int unlabelled = find_scope(cameras, "") != NULL;
    for (guint i = 0; i < cameras->len; i++) {
        ClimgCameraKeys *camera = &g_array_index(cameras, ClimgCameraKeys, i);
        camera->is_alone = cameras->len == 1;
        camera->label = read_label(camera->scope, &camera->index);
        if (camera->label == CLIMG_LABEL_NUMBER)
            camera->index -= first;
        else if (camera->label == CLIMG_LABEL_NONE)
            camera->index = *camera->scope ? unlabelled++ : 0;
    }
    return cameras;
}

/* Beside the matrices of a raw pair, fx and its like describe the rectified view. */
static bool comes_before(const ClimgCameraKeys *a, const ClimgCameraKeys *b)
{
    if (a->index != b->index)
        return a->index < b->index;
    return a->has_matrix != b->has_matrix ? a->has_matrix : a->label < b->label;
}

/* An index of -1 stands for any. */
static const ClimgCameraKeys *first_with_index(const GArray *cameras, int index)
{
    const ClimgCameraKeys *best = NULL;
    for (guint i = 0; i < cameras->len; i++) {
        const ClimgCameraKeys *camera = &g_array_index(cameras, ClimgCameraKeys, i);
        if ((index < 0 || camera->index == index) && (!best || comes_before(camera, best)))
            best = camera;
    }
    return best;
}

const ClimgCameraKeys *climg_cameras_find_index(const GArray *cameras, int index)
{
    return index < 0 ? NULL : first_with_index(cameras, index);
}

int climg_camera_side(const char *name)
{
    for (int i = 0; name && i < (int)G_N_ELEMENTS(sides); i++)
        if (g_ascii_strcasecmp(name, sides[i]) == 0)
            return i;
    return -1;
}

/* DepthAI numbers its cameras by their sockets, and says which two are the pair. */
static int index_of_side(const ClimgKeys *keys, int side)
{
    const ClimgKey *socket = climg_keys_find_name(keys, side ? "rightcamsocket" : "leftcamsocket");
    return socket ? (int)CLAMP(g_ascii_strtoll(socket->text, NULL, 10), -1, MOST_CAMERAS) : side;
}

static const ClimgCameraKeys *choose_by_name(const GArray *cameras, const char *name, GError **error)
{
    g_autofree char *squashed = climg_key_squash(name), *wanted = g_strconcat(squashed, "/", NULL);
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < cameras->len; i++) {
        const ClimgCameraKeys *camera = &g_array_index(cameras, ClimgCameraKeys, i);
        const char *own = climg_scope_name(camera->scope);
        if (g_str_equal(own, wanted))
            return camera;
        if (g_ascii_isalpha(*own) && known->len < 200)
            g_string_append_printf(known, "%.*s, ", (int)strlen(own) - 1, own);
    }
    g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "camera is \"%s\", not %sleft, right or an index",
                name, known->str);
    return NULL;
}

const ClimgCameraKeys *climg_cameras_choose(const GArray *cameras, const char *name, GError **error)
{
    const ClimgCameraKeys *camera = first_with_index(cameras, -1);
    if (!name)
        return camera;

    guint64 number;
    const int side = climg_camera_side(name);
    const char *digits = g_ascii_strncasecmp(name, "cam", 3) == 0 ? name + 3 : name;
    if (side < 0 && !g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &number, NULL))
        return choose_by_name(cameras, name, error);
    camera = climg_cameras_find_index(cameras, side < 0 ? (int)number : index_of_side(camera->keys, side));
    if (!camera)
        g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "it has no camera matrix for camera=%s", name);
    return camera;
}

const ClimgKey *climg_keys_find_for_index(const ClimgKeys *keys, int index, ClimgKeyMeaning meaning)
{
    const int first = first_number(keys);
    FOR_EACH_KEY (key, keys) {
        int number;
        const ClimgCameraLabel label =
            key->meaning == meaning ? read_label(key->scope, &number) : CLIMG_LABEL_NONE;
        if (label != CLIMG_LABEL_NONE && number - (label == CLIMG_LABEL_NUMBER ? first : 0) == index)
            return key;
    }
    return NULL;
}
