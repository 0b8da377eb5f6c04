#include "io/calibration/file.h"
#include "io/calibration/camera.h"
#include "io/calibration/parts.h"
#include "io/file.h"

#define MOST_MODES 16

/* Tools whose files have no camera matrix, by something near their start. */
static const char *const other_tools[][2] = {
    {"<lensdatabase", "a Lensfun database"},
    {"stCamera:", "an Adobe lens profile"},
    {"hugin project file", "a Hugin project"},
    {"#polynomial coefficients for the DIRECT", "an OCamCalib (Scaramuzza) calibration"},
};

static bool parse_keys(void *result, const char *bytes, gsize size, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(other_tools); i++)
        if (g_strstr_len(bytes, (gssize)MIN(size, 4096), other_tools[i][0]))
            return climg_invalid(error, "it is %s, whose lens models are not supported", other_tools[i][1]);
    g_autoptr(ClimgNode) root = climg_tree_parse(bytes, size, CLIMG_TREE_SHORT_LISTS, error);
    if (!root)
        return false;
    ClimgKeys *keys = result;
    *keys = climg_keys_collect(root);
    FOR_EACH_KEY (key, keys)
        if (key->is_cut)
            return climg_invalid(error, "it is truncated in %s", key->shown);
    return true;
}

/* Detects a file that is truncated in its last camera, which then lacks keys that the one before has. */
static bool check_complete(const GArray *cameras, const ClimgCameraKeys *camera, GError **error)
{
    static const ClimgKeyMeaning usual[] = {KEY_K1,         KEY_K2,    KEY_RECTIFICATION,
                                            KEY_PROJECTION, KEY_WIDTH, KEY_WIDTH_AND_HEIGHT};
    const GArray *list = camera->keys->list;
    const ClimgCameraKeys *before = camera == &g_array_index(cameras, ClimgCameraKeys, 0) ? NULL : camera - 1;
    if (!before || !*before->scope ||
        !g_str_equal(g_array_index(list, ClimgKey, list->len - 1).scope, camera->scope))
        return true;
    FOR_EACH_KEY (key, camera->keys) /* cameras that name their models may differ */
        if (key->meaning >= KEY_CAMERA_MODEL && key->meaning <= KEY_OTHER_MODEL && !camera->has_matrix)
            return true;
    for (gsize i = 0; i < G_N_ELEMENTS(usual); i++)
        if (climg_camera_key(before, usual[i]) && !climg_camera_key(camera, usual[i]))
            return climg_invalid(error, "it is truncated: its last camera has no %s",
                                 climg_camera_key(before, usual[i])->shown);
    return true;
}

static const ClimgCameraKeys *find_partner(const GArray *cameras, const ClimgCameraKeys *camera)
{
    if (camera->index > 1)
        return NULL;
    for (guint i = 0; climg_named_mode(camera) && i < cameras->len; i++) {
        const ClimgCameraKeys *other = &g_array_index(cameras, ClimgCameraKeys, i);
        if (other->index == !camera->index &&
            g_strcmp0(climg_named_mode(other), climg_named_mode(camera)) == 0)
            return other;
    }
    return climg_named_mode(camera) ? NULL : climg_cameras_find_index(cameras, !camera->index);
}

/* DepthAI keeps a rotation for each side apart from its cameras, and rectifies both to the right one's
 * matrix. */
static bool rectify_socket(const GArray *cameras, int side, ClimgCameraMode *mode, GError **error)
{
    const ClimgKeys *keys = g_array_index(cameras, ClimgCameraKeys, 0).keys;
    const ClimgCameraKeys *right = climg_cameras_choose(cameras, "right", error);
    ClimgCamera target;
    if (!right || !climg_read_intrinsics(right, mode->camera.model, &target, error))
        return false;
    climg_camera_offer_projection(&mode->camera, target.matrix);
    return climg_read_rectification(
        &(ClimgCameraKeys){keys, side ? "right/" : "left/", side, CLIMG_LABEL_NONE}, NULL, NULL, mode, error);
}

static bool read_mode(const GArray *cameras, const ClimgCameraKeys *camera,
                      const ClimgCalibrationParams *params, const ClimgKeys *extrinsics,
                      ClimgCameraMode *mode, GError **error)
{
    if (!climg_read_intrinsics(camera, params->model, &mode->camera, error) ||
        !check_complete(cameras, camera, error) || !climg_read_sizes(camera, mode, error))
        return false;
    const int side = climg_camera_side(params->camera);
    if (side >= 0 && climg_keys_find_name(camera->keys, "leftcamsocket"))
        return rectify_socket(cameras, side, mode, error);

    /* A fault in the other camera matters only if this one's rectification depends on it. */
    const ClimgCameraKeys *partner = find_partner(cameras, camera);
    g_autoptr(GError) fault = NULL;
    if (partner)
        climg_read_intrinsics(partner, params->model, &mode->pair.partner, &fault);
    mode->pair.partner_is_first = camera->index == 1;
    if (!climg_read_rectification(camera, partner, extrinsics, mode, error))
        return false;
    if (fault && mode->pair.state == CLIMG_PAIR_POSED)
        return climg_invalid(error, "in the other camera of the pair, %s", fault->message);
    if (fault)
        mode->pair.state = CLIMG_PAIR_NONE;
    return true;
}

/* Only 360-degree video needs no camera matrix. For another file, the most telling fault is named. */
static bool read_bare_model(GArray *modes, const ClimgKeys *keys, ClimgLensModel given, GError **error)
{
    const ClimgCameraKeys whole = {keys, ""};
    ClimgLensModel model;
    if (!climg_check_supported(&whole, error) ||
        !climg_read_lens_model(&whole, CLIMG_LENS_PINHOLE, &model, error))
        return false;
    if (!climg_read_lens_model(&whole, given, &model, NULL) || model != CLIMG_LENS_EQUIRECTANGULAR)
        return climg_invalid(error, "it has no camera matrix (camera_matrix, K, intrinsics, fx or the like)");
    return g_array_append_vals(modes, &(ClimgCameraMode){{model}}, 1);
}

static bool read_modes(GArray *modes, const ClimgKeys *keys, const ClimgKeys *extrinsics,
                       const ClimgCalibrationParams *params, GError **error)
{
    g_autoptr(GArray) cameras = climg_cameras_list(keys);
    if (cameras->len == 0)
        return read_bare_model(modes, keys, params->model, error);

    const ClimgCameraKeys *chosen = climg_cameras_choose(cameras, params->camera, error);
    if (!chosen)
        return false;
    g_autofree char *asked = climg_key_squash(params->camera ? params->camera : "");
    const bool takes_all_sizes =
        climg_named_mode(chosen) && !g_str_has_suffix(asked, climg_named_mode(chosen));
    for (guint i = 0; i < cameras->len && modes->len < MOST_MODES; i++) {
        const ClimgCameraKeys *camera = &g_array_index(cameras, ClimgCameraKeys, i);
        if (camera != chosen &&
            !(takes_all_sizes && camera->index == chosen->index && climg_named_mode(camera)))
            continue;
        ClimgCameraMode mode = {0};
        if (!read_mode(cameras, camera, params, extrinsics, &mode, error))
            return false;
        g_array_append_val(modes, mode);
    }
    return true;
}

bool climg_parse_camera_modes(GArray *modes, const char *bytes, gsize size,
                              const ClimgCalibrationParams *params, GError **error)
{
    g_auto(ClimgKeys) keys = {0};
    return parse_keys(&keys, bytes, size, error) && read_modes(modes, &keys, NULL, params, error);
}

bool climg_read_camera_modes(GArray *modes, const char *path, const ClimgCalibrationParams *params,
                             GError **error)
{
    g_auto(ClimgKeys) keys = {0};
    g_auto(ClimgKeys) extrinsics = {0};
    if (!climg_read_file(path, parse_keys, &keys, error) ||
        (params->extrinsics && !climg_read_file(params->extrinsics, parse_keys, &extrinsics, error)))
        return false;
    if (read_modes(modes, &keys, params->extrinsics ? &extrinsics : NULL, params, error))
        return true;
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *second = params->extrinsics ? g_filename_display_name(params->extrinsics) : NULL;
    g_prefix_error(error, "Cannot read \"%s%s%s\": ", name, second ? "\" with \"" : "", second ? second : "");
    return false;
}
