/* A camera's matrix and distortion, from lists or from a key for each number. */
#include "io/calibration/camera.h"
#include "io/calibration/parts.h"
#include <string.h>

typedef struct {
    double numbers[LENS_COEFFICIENTS];
    int count;
} Coefficients;

/* Where a file has one camera, its distortion may lie anywhere. */
static const ClimgKey *find_lens_key(const ClimgCameraKeys *keys, ClimgKeyMeaning meaning)
{
    const ClimgKey *own = climg_camera_key(keys, meaning);
    return own || !keys->is_alone ? own : climg_keys_find(keys->keys, NULL, meaning);
}

static bool read_required(const ClimgCameraKeys *keys, ClimgKeyMeaning meaning, const char *name,
                          double *number, GError **error)
{
    const ClimgKey *key = find_lens_key(keys, meaning);
    return key && *key->text ? climg_key_number(key, number, error)
                             : climg_invalid(error, "it has no %s, so it is incomplete or truncated", name);
}

/* Kalibr puts a spherical model's own numbers before fx fy cx cy. These go to `leading`. */
static bool read_matrix_list(const ClimgKey *key, ClimgLensModel model, ClimgCamera *camera,
                             Coefficients *leading, GError **error)
{
    g_autoptr(GArray) list = climg_key_numbers(key, error);
    if (!list)
        return false;
    const double *n = (gpointer)list->data;
    if (list->len == 9)
        return climg_camera_init(camera, climg_matrix_from_rows(n, 3), key->shown, error);
    const guint extra = model == CLIMG_LENS_UNIFIED ? 1 : climg_lens_is_spherical(model) ? 2 : 0;
    if (list->len != 4 && list->len != 4 + extra)
        return climg_invalid(error, "%s needs 9 numbers, or fx fy cx cy, not %u", key->shown, list->len);
    for (; leading->count + 4 < (int)list->len; n++)
        leading->numbers[leading->count++] = *n;
    return climg_camera_init(camera, climg_matrix_scaling(n[0], n[2], n[1], n[3]), key->shown, error);
}

static bool read_matrix(const ClimgCameraKeys *keys, ClimgLensModel model, ClimgCamera *camera,
                        Coefficients *leading, GError **error)
{
    if (keys->has_matrix)
        return read_matrix_list(climg_camera_key(keys, KEY_CAMERA_MATRIX), model, camera, leading, error);
    static const char *const names[] = {"fx", "fy", "cx", "cy"};
    double n[4] = {0};
    for (int i = 0; i < 4; i++)
        if (!read_required(keys, KEY_FX + i, names[i], &n[i], error))
            return false;
    return climg_camera_init(camera, climg_matrix_scaling(n[0], n[2], n[1], n[3]), "its camera matrix",
                             error);
}

static bool read_sphere(const ClimgCameraKeys *keys, ClimgLensModel *model, Coefficients *to, GError **error)
{
    /* Basalt writes the unified model with an alpha, which is the enhanced one with a beta of 1. */
    if (*model == CLIMG_LENS_UNIFIED && !find_lens_key(keys, KEY_XI) && find_lens_key(keys, KEY_ALPHA)) {
        *model = CLIMG_LENS_EUCM;
        *to = (Coefficients){{0, 1}, 2};
        return read_required(keys, KEY_ALPHA, "alpha", &to->numbers[0], error);
    }
    return (*model == CLIMG_LENS_EUCM ||
            read_required(keys, KEY_XI, "xi", &to->numbers[to->count++], error)) &&
           (*model == CLIMG_LENS_UNIFIED ||
            read_required(keys, KEY_ALPHA, "alpha", &to->numbers[to->count++], error)) &&
           (*model != CLIMG_LENS_EUCM ||
            read_required(keys, KEY_BETA, "beta", &to->numbers[to->count++], error));
}

/* Refuses an unknown key that looks like distortion, which would otherwise be ignored silently. */
static bool check_no_other_distortion(const ClimgCameraKeys *keys, GError **error)
{
    FOR_EACH_KEY (key, keys->keys) {
        const bool is_suspect = strstr(key->name, "coef") || strstr(key->name, "radial") ||
                                (strstr(key->name, "dist") && !strstr(key->name, "distance")) ||
                                g_str_equal(key->name, "d1");
        if (key->meaning == KEY_UNKNOWN && is_suspect && strpbrk(key->text, "123456789") &&
            (keys->is_alone || g_str_has_prefix(key->scope, keys->scope)))
            return climg_invalid(error, "%s is a form of distortion that is not supported", key->shown);
    }
    return true;
}

/* Appends k1, k2 and the rest in the model's order. */
static bool read_separate(const ClimgCameraKeys *keys, ClimgLensModel model, Coefficients *to, GError **error)
{
    double k[LENS_COEFFICIENTS] = {0};
    guint given = 0;
    for (int i = 0; i < LENS_COEFFICIENTS; i++) {
        const ClimgKey *key = find_lens_key(keys, KEY_K1 + i);
        given |= (guint)(key && *key->text) << i;
        if (!climg_key_number(key, &k[i], error))
            return false;
    }
    const guint tangential = 1 << LENS_P1 | 1 << LENS_P2;
    if (!given)
        return check_no_other_distortion(keys, error);
    if ((given & tangential) && (given & tangential) != tangential)
        return climg_invalid(error, "it has only one of p1 and p2, so it is incomplete or truncated");

    /* A fisheye has four radial terms, which VINS counts from k2. */
    const double radial[] = {k[LENS_K1], k[LENS_K2], k[LENS_K3], k[LENS_K4], k[LENS_K5]};
    const bool may_be_fisheye = k[LENS_K4] != 0 && !(given & (tangential | 1 << LENS_K6));
    if (model == CLIMG_LENS_FISHEYE || (model == CLIMG_LENS_AUTO && may_be_fisheye)) {
        const bool has_k1 = given & 1 << LENS_K1;
        memcpy(to->numbers, radial + !has_k1, 4 * sizeof *radial);
        to->count = 4;
        return (k[LENS_P1] == 0 && k[LENS_P2] == 0 && k[LENS_K6] == 0 && (!has_k1 || k[LENS_K5] == 0)) ||
               climg_invalid(error, "the fisheye model has only k1 to k4, but it has other coefficients too");
    }
    memcpy(to->numbers + to->count, k, sizeof k - to->count * sizeof *k);
    to->count = LENS_COEFFICIENTS;
    return true;
}

static bool read_list(const ClimgKey *key, Coefficients *to, GError **error)
{
    g_autoptr(GArray) list = climg_key_numbers(key, error);
    if (!list)
        return false;
    if (list->len > LENS_COEFFICIENTS)
        return climg_invalid(error, "%s needs 4, 5, 8, 12 or 14 numbers, not %u", key->shown, list->len);
    for (guint i = 0; i < list->len && to->count < LENS_COEFFICIENTS; i++)
        to->numbers[to->count++] = g_array_index(list, double, i);
    return true;
}

bool climg_check_supported(const ClimgCameraKeys *keys, GError **error)
{
    FOR_EACH_KEY (key, keys->keys)
        if (key->meaning >= KEY_UNSUPPORTED_SWITCH && g_str_has_prefix(keys->scope, key->scope) &&
            climg_key_is_set(key, key->meaning == KEY_UNSUPPORTED_FACTOR))
            return climg_invalid(error, "%s is %.40s, which is not supported", key->shown, key->text);
    return true;
}

/* xi says that a model is spherical, even where the file does not name it. */
static bool settle_sphere(const ClimgCameraKeys *keys, ClimgLensModel *model, GError **error)
{
    const ClimgKey *xi = find_lens_key(keys, KEY_XI);
    if (climg_lens_is_spherical(*model) || !climg_key_is_set(xi, 0))
        return true;
    if (*model != CLIMG_LENS_AUTO)
        return climg_invalid(error, "xi is %.40s, which the %s model does not have", xi->text,
                             climg_lens_model_name(*model));
    *model =
        find_lens_key(keys, KEY_ALPHA) && !keys->has_matrix ? CLIMG_LENS_DOUBLE_SPHERE : CLIMG_LENS_UNIFIED;
    return true;
}

bool climg_read_intrinsics(const ClimgCameraKeys *keys, ClimgLensModel given, ClimgCamera *camera,
                           GError **error)
{
    ClimgLensModel model;
    Coefficients coefficients = {0};
    if (!climg_check_supported(keys, error) || !climg_read_lens_model(keys, given, &model, error) ||
        !settle_sphere(keys, &model, error) || !read_matrix(keys, model, camera, &coefficients, error) ||
        (climg_lens_is_spherical(model) && !coefficients.count &&
         !read_sphere(keys, &model, &coefficients, error)))
        return false;

    const ClimgKey *list = find_lens_key(keys, KEY_DISTORTION),
                   *name = climg_camera_key(keys, KEY_DISTORTION_MODEL);
    if (!(list ? read_list(list, &coefficients, error) : read_separate(keys, model, &coefficients, error)))
        return false;
    if (!list && !coefficients.count && keys->has_matrix &&
        !(name && g_ascii_strcasecmp(name->text, "none") == 0))
        return climg_invalid(
            error, "it has no distortion coefficients (distortion_coefficients, D, k1 or the like)");
    return climg_camera_set_lens(camera, model, coefficients.numbers, coefficients.count,
                                 list ? list->shown : "its distortion", error);
}
