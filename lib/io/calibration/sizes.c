/* The size of picture that a calibration is for. */
#include "io/calibration/parts.h"
#include "io/numbers.h"
#include <climg/image.h>
#include <string.h>

/* A size is believable if the principal point is no further than this from its middle. */
#define NEAR_THE_MIDDLE 0.12

static const struct {
    const char *name;
    int size[2];
} zed_modes[] = {
    {"2k", {2208, 1242}}, {"fhd", {1920, 1080}}, {"fhd1200", {1920, 1200}},
    {"hd", {1280, 720}},  {"svga", {960, 600}},  {"vga", {672, 376}},
};

static int find_zed_mode(const char *scope)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(zed_modes); i++) {
        g_autofree char *ending = g_strconcat("cam", zed_modes[i].name, "/", NULL);
        if (g_str_has_suffix(scope, ending))
            return i;
    }
    return -1;
}

const char *climg_named_mode(const ClimgCameraKeys *keys)
{
    const int mode = find_zed_mode(keys->scope);
    return mode < 0 ? NULL : zed_modes[mode].name;
}

/* Also reads 1280x720. */
static GArray *size_numbers(const ClimgKey *key, GError **error)
{
    g_autofree char *text = g_strdelimit(g_strdup(key->text), "xX", ' ');
    return climg_parse_numbers(text, key->shown, error);
}

/* A list may have the channels after the sides, or the sides of each camera in turn. */
static bool read_pair(const ClimgKey *key, int index, double size[2], GError **error)
{
    g_autoptr(GArray) list = size_numbers(key, error);
    if (!list || list->len == 0)
        return list;
    const guint first = list->len > 3 && list->len % 2 == 0 ? 2 * (guint)index : 0;
    if (list->len < (guint64)first + 2 || (list->len > 3 && list->len % 2))
        return climg_invalid(error, "%s needs 2 numbers, not %u", key->shown, list->len);
    const bool height_first = key->meaning == KEY_HEIGHT_AND_WIDTH;
    size[height_first] = g_array_index(list, double, first);
    size[!height_first] = g_array_index(list, double, first + 1);
    return true;
}

/* Scripts save (width, height) and NumPy's (height, width) under the same keys. */
static void put_width_first(const ClimgCamera *camera, double size[2])
{
    if (climg_camera_off_centre(camera, size[1], size[0]) <
        fmin(NEAR_THE_MIDDLE, climg_camera_off_centre(camera, size[0], size[1]) / 2)) {
        const double width = size[1];
        size[1] = size[0];
        size[0] = width;
    }
}

static bool store_size(const double size[2], int stored[2], GError **error)
{
    const bool is_unknown = size[0] == 0 && size[1] == 0;
    if (!is_unknown && (fmin(size[0], size[1]) < 1 || fmax(size[0], size[1]) > CLIMG_MAX_SIDE))
        return climg_invalid(error, "its image width and height must both be from 1 to %d", CLIMG_MAX_SIDE);
    stored[0] = (int)size[0];
    stored[1] = (int)size[1];
    return true;
}

static bool read_stated_size(const ClimgCameraKeys *keys, ClimgCameraMode *mode, GError **error)
{
    double size[2] = {0};
    const int zed_mode = find_zed_mode(keys->scope);
    if (zed_mode >= 0) {
        memcpy(mode->size, zed_modes[zed_mode].size, sizeof mode->size);
        return true;
    }
    if (!climg_key_number(climg_camera_key(keys, KEY_WIDTH), &size[0], error) ||
        !climg_key_number(climg_camera_key(keys, KEY_HEIGHT), &size[1], error))
        return false;
    for (ClimgKeyMeaning meaning = KEY_WIDTH_AND_HEIGHT; meaning <= KEY_HEIGHT_AND_WIDTH && size[0] == 0;
         meaning++) {
        const ClimgKey *key = climg_camera_key(keys, meaning);
        if (key && !read_pair(key, g_str_equal(key->scope, keys->scope) ? 0 : keys->index, size, error))
            return false;
        put_width_first(&mode->camera, size);
    }
    return store_size(size, mode->size, error);
}

/* Whether the names differ as those of a width and a height do. */
static bool are_sides(const char *first, const char *second)
{
    static const char *const sides[][2] = {{"width", "height"}, {"w", "h"}, {"cols", "rows"}, {"x", "y"}};
    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++) {
        const char *at = g_strrstr(first, sides[i][0]);
        g_autofree char *other =
            at ? g_strdup_printf("%.*s%s%s", (int)(at - first), first, sides[i][1], at + strlen(sides[i][0]))
               : NULL;
        if (g_strcmp0(other, second) == 0)
            return true;
    }
    return false;
}

/* The size that a key holds, alone or with the key after it. */
static bool holds_size(const ClimgKey *key, const ClimgKey *next, const ClimgCamera *camera, double size[2])
{
    static const char *const not_the_input[] = {"new",  "out",  "rect", "undist", "roi",
                                                "crop", "view", "win",  "foc"};
    for (gsize i = 0; i < G_N_ELEMENTS(not_the_input); i++)
        if (strstr(key->name, not_the_input[i]) || strstr(key->scope, not_the_input[i]))
            return false;
    size[0] = size[1] = 0;
    const bool is_pair = next && g_str_equal(key->scope, next->scope) &&
                         (are_sides(key->name, next->name) || are_sides(next->name, key->name));
    if (is_pair && climg_key_number(key, &size[0], NULL))
        climg_key_number(next, &size[1], NULL);
    else if (strlen(key->text) < 100)
        read_pair(key, 0, size, NULL);
    put_width_first(camera, size);
    return size[0] == floor(size[0]) && size[1] == floor(size[1]) && fmin(size[0], size[1]) >= 1;
}

/* Under a key that we do not know, a size shows by having the principal point near its middle. */
static void guess_size(const ClimgCameraKeys *keys, ClimgCameraMode *mode)
{
    double least = NEAR_THE_MIDDLE, size[2];
    FOR_EACH_KEY (key, keys->keys) {
        const bool is_related = keys->is_alone || g_str_has_prefix(keys->scope, key->scope) ||
                                g_str_has_prefix(key->scope, keys->scope);
        const bool is_unused = key->meaning == KEY_UNKNOWN ||
                               (key->meaning >= KEY_WIDTH && key->meaning <= KEY_HEIGHT_AND_WIDTH);
        if (!is_related || !is_unused ||
            !holds_size(key, key + 1 < end ? key + 1 : NULL, &mode->camera, size))
            continue;
        const double off_centre = climg_camera_off_centre(&mode->camera, size[0], size[1]);
        if (off_centre < least && store_size(size, mode->size, NULL)) {
            least = off_centre;
            mode->size_is_guessed = true;
        }
    }
}

static bool read_window(const ClimgCameraKeys *keys, ClimgCameraMode *mode, GError **error)
{
    for (int axis = 0; axis < 2; axis++) {
        double origin = 0, side = 0, binning = 0;
        if (!climg_key_number(climg_camera_key(keys, KEY_WINDOW_X + axis), &origin, error) ||
            !climg_key_number(climg_camera_key(keys, KEY_WINDOW_WIDTH + axis), &side, error) ||
            !climg_key_number(climg_camera_key(keys, KEY_BINNING_X + axis), &binning, error))
            return false;
        if (binning < 0 || binning > CLIMG_MAX_SIDE)
            return climg_invalid(error, "binning_%c must be from 0 to %d", "xy"[axis], CLIMG_MAX_SIDE);
        if (origin < 0 || side < 0 || (origin > 0 && side < 1) || origin + side > mode->size[axis])
            return climg_invalid(error, "its roi is not a part of its size of %dx%d", mode->size[0],
                                 mode->size[1]);
        mode->window_origin[axis] = (int)origin;
        mode->window_size[axis] = side >= 1 ? (int)side : mode->size[axis];
        mode->binning[axis] = mode->size[axis] ? (int)binning : 0;
    }
    return true;
}

bool climg_read_sizes(const ClimgCameraKeys *keys, ClimgCameraMode *mode, GError **error)
{
    const ClimgKey *view = climg_camera_key(keys, KEY_VIEW_SIZE);
    double view_size[2] = {0};
    if (!read_stated_size(keys, mode, error) || (view && !read_pair(view, 0, view_size, error)) ||
        !store_size(view_size, mode->view_size, error))
        return false;
    /* Only ROS's roi has offsets. Other files have OpenCV's valid region under that name. */
    if ((climg_camera_key(keys, KEY_WINDOW_X) || climg_camera_key(keys, KEY_BINNING_X)) &&
        !read_window(keys, mode, error))
        return false;
    if (!mode->size[0])
        guess_size(keys, mode);

    /* Gyroflow sets the calibrated principal point aside, unless the lens is marked as asymmetrical. */
    if (mode->size[0] && climg_camera_key(keys, KEY_GYROFLOW) &&
        !climg_key_is_set(climg_camera_key(keys, KEY_ASYMMETRICAL), 0))
        for (int axis = 0; axis < 2; axis++)
            mode->camera.matrix.m[axis][2] = mode->camera.output.m[axis][2] = mode->size[axis] / 2.0;
    return true;
}
