/* A camera's rectification: its R and P, or the pose of its pair. */
#include "io/calibration/camera.h"
#include "io/calibration/parts.h"
#include "math/rotation.h"

/* The first three columns of a matrix of three rows, or zeros. */
static ClimgMatrix parse_matrix(const ClimgKey *key, guint most_columns)
{
    g_autoptr(GArray) list = climg_key_numbers(key, NULL);
    ClimgMatrix matrix = {0};
    for (guint i = 0; list && (list->len == 9 || list->len == 3 * most_columns) && i < 9; i++)
        matrix.m[i / 3][i % 3] = g_array_index(list, double, i / 3 * (list->len / 3) + i % 3);
    return matrix;
}

static guint count_words(const char *text)
{
    guint count = 0;
    for (; *(text += strspn(text, " ,\n")); text += strcspn(text, " ,\n"))
        count++;
    return count;
}

/* An invalid R or P is ignored, unless it is invalid because the file is truncated in it. */
static bool offer(ClimgCamera *camera, const ClimgKey *key, GError **error)
{
    if (!key)
        return true;
    const bool is_projection = key->meaning == KEY_PROJECTION;
    const guint columns = is_projection ? 4 : 3, count = count_words(key->text);
    const bool is_taken = (is_projection ? climg_camera_offer_projection
                                         : climg_camera_offer_rotation)(camera, parse_matrix(key, columns));
    const bool is_short = count > 0 && count < 3 * columns && !g_ascii_isalpha(*key->text) &&
                          !(count == 3 && key->meaning == KEY_R);
    return is_taken || !key->is_last || !is_short ||
           climg_invalid(error, "it is truncated in %s", key->shown);
}

static const ClimgKey *find(const ClimgCameraKeys *camera, const ClimgKeys *extrinsics,
                            ClimgKeyMeaning meaning)
{
    if (extrinsics)
        return climg_keys_find_for_index(extrinsics, camera->index, meaning);
    const ClimgKey *own = climg_camera_key(camera, meaning);
    const bool is_listed = *climg_scope_name(camera->scope) == '#';
    return own || camera->label == CLIMG_LABEL_NONE || is_listed
               ? own
               : climg_keys_find_for_index(camera->keys, camera->index, meaning);
}

/* stella_vslam gives the P of a raw pair as the fx, fy, cx and cy of the whole file. */
static void offer_common_projection(const ClimgCameraKeys *keys, ClimgCamera *camera)
{
    double n[4] = {0};
    for (int i = 0; keys->has_matrix && *keys->scope && i < 4; i++)
        climg_key_number(climg_keys_find(keys->keys, "", KEY_FX + i), &n[i], NULL);
    climg_camera_offer_projection(camera, climg_matrix_scaling(n[0], n[2], n[1], n[3]));
}

static bool read_r_and_p(const ClimgCameraKeys *keys, const ClimgKeys *extrinsics, ClimgCamera *camera,
                         bool *found, GError **error)
{
    const ClimgKey *projection = find(keys, extrinsics, KEY_PROJECTION);
    const ClimgKey *rotation = find(keys, extrinsics, KEY_RECTIFICATION),
                   *translation = find(keys, extrinsics, KEY_POSE_TRANSLATION);
    const bool r_is_a_pose = translation && (!projection || g_str_has_prefix(projection->name, "prect"));
    if (!rotation && !r_is_a_pose)
        rotation = find(keys, extrinsics, KEY_R);
    if (!extrinsics && !projection && climg_camera_key(keys, KEY_VIEW_SIZE))
        return climg_invalid(error, "it has S_rect but no P_rect, so it is incomplete or truncated");
    if (rotation && !projection)
        offer_common_projection(keys, camera);
    *found = rotation || projection;
    return offer(camera, rotation, error) && offer(camera, projection, error);
}

/* A key of the pair as a whole, and not of either camera. */
static const ClimgKey *find_shared(const ClimgKeys *keys, const GArray *cameras, ClimgKeyMeaning meaning)
{
    FOR_EACH_KEY (key, keys) {
        bool is_shared = key->meaning == meaning && !g_ascii_isdigit(*climg_scope_name(key->scope));
        for (guint i = 0; is_shared && i < cameras->len; i++) {
            const char *scope = g_array_index(cameras, ClimgCameraKeys, i).scope;
            is_shared = !*scope || !g_str_has_prefix(key->scope, scope);
        }
        if (is_shared)
            return key;
    }
    return NULL;
}

static bool read_pose(const ClimgKey *rotation, const ClimgKey *translation, ClimgStereoPair *pair,
                      GError **error)
{
    g_autoptr(GArray) r = climg_key_numbers(rotation, error);
    g_autoptr(GArray) t = r ? climg_key_numbers(translation, error) : NULL;
    if (!t)
        return false;
    if ((r->len != 9 && r->len != 3) || t->len != 3)
        return climg_invalid(error, "%s needs 9 or 3 numbers and %s needs 3, not %u and %u", rotation->shown,
                             translation->shown, r->len, t->len);
    const double *numbers = (gpointer)r->data;
    pair->rotation =
        r->len == 9 ? climg_matrix_from_rows(numbers, 3) : climg_rotation_from_vector(numbers, 1);
    memcpy(pair->translation, t->data, sizeof pair->translation);
    pair->state = CLIMG_PAIR_POSED;
    return (climg_is_rotation(pair->rotation, 0.05) ||
            climg_invalid(error, "%s is not a rotation", rotation->shown)) &&
           (climg_vector_length(pair->translation) > 0 ||
            climg_invalid(error, "%s is 0, so the pair has no baseline", translation->shown));
}

/* ZED's [STEREO] has a rotation vector and a translation, each number of them for one mode or for all. */
static bool read_zed_pose(const ClimgKeys *keys, const char *mode, ClimgStereoPair *pair, GError **error)
{
    static const char *const names[] = {"rx", "cv", "rz", "baseline", "ty", "tz"};
    double numbers[6] = {0};
    for (int i = 0; i < 6; i++) {
        g_autofree char *for_mode = g_strconcat(names[i], mode, NULL);
        const ClimgKey *own = climg_keys_find_name(keys, for_mode),
                       *key = own ? own : climg_keys_find_name(keys, names[i]);
        if (!key && i < 4)
            return climg_invalid(
                error, "its [STEREO] has no %s for this size, so it is incomplete or truncated", names[i]);
        if (!climg_key_number(key, &numbers[i], error))
            return false;
    }
    pair->rotation = climg_rotation_from_vector(numbers, 1);
    memcpy(pair->translation, (double[]){-numbers[3], numbers[4], numbers[5]}, sizeof pair->translation);
    pair->state = CLIMG_PAIR_POSED;
    pair->crops = true;
    return true;
}

bool climg_read_rectification(const ClimgCameraKeys *keys, const ClimgCameraKeys *partner,
                              const ClimgKeys *extrinsics, ClimgCameraMode *mode, GError **error)
{
    bool found, partner_found;
    if (!read_r_and_p(keys, extrinsics, &mode->camera, &found, error))
        return false;
    if (found && partner && read_r_and_p(partner, extrinsics, &mode->pair.partner, &partner_found, NULL) &&
        partner_found && mode->camera.output.m[1][1] == mode->pair.partner.output.m[1][1])
        mode->pair.state = CLIMG_PAIR_RECTIFIED;
    if (found)
        return true;

    const ClimgKeys *source = extrinsics ? extrinsics : keys->keys;
    g_autoptr(GArray) cameras = climg_cameras_list(source);
    const ClimgKey *r = find_shared(source, cameras, KEY_R),
                   *rotation = r ? r : find_shared(source, cameras, KEY_POSE_ROTATION);
    const ClimgKey *translation = find_shared(source, cameras, KEY_POSE_TRANSLATION);
    if (partner && rotation && translation)
        return read_pose(rotation, translation, &mode->pair, error);
    if (partner && climg_named_mode(keys) && climg_keys_find_name(source, "baseline"))
        return read_zed_pose(source, climg_named_mode(keys), &mode->pair, error);
    return !extrinsics ||
           climg_invalid(
               error, "extrinsics needs the R%d and P%d that stereoRectify gives, or the R and T of a pair",
               keys->index + 1, keys->index + 1);
}
