/* What calibration tools call the lens models. */
#include "io/calibration/parts.h"
#include <string.h>

#define MOST_NAMES 4

enum {
    UNKNOWN = -2,
    UNSUPPORTED = -3,
    /* RealSense's variants of the pinhole model, which are OpenCV's only while their coefficients are 0. */
    ALMOST_PINHOLE = -4,
};

/* Squashed. A number comes after its key: `model` is RealSense's, and `cameraType` DepthAI's. */
static const struct {
    int model;
    const char *names;
} models[] = {
    {CLIMG_LENS_PINHOLE,
     " plumbbob rationalpolynomial radtan radtan8 radialtangential pinhole none perspective rectified "
     "brown brownconrady opencv fullopencv simplepinhole simpleradial radial pinholeradtan "
     "pinholeradtan8 model0 model4 camtype0 "},
    {CLIMG_LENS_FISHEYE,
     " equidistant equi fisheye opencvfisheye kannalabrandt kannalabrandt4 kannalabrandt8 kb4 "
     "pinholeequi simpleradialfisheye radialfisheye model5 camtype1 "},
    {CLIMG_LENS_EQUIRECTANGULAR, " equirectangular "},
    {CLIMG_LENS_UNIFIED, " omni omnidir mei unified ucm "},
    {CLIMG_LENS_EUCM, " eucm extendedunified "},
    {CLIMG_LENS_DOUBLE_SPHERE, " ds doublesphere "},
    {ALMOST_PINHOLE, " modifiedbrownconrady inversebrownconrady model1 model2 "},
    {UNSUPPORTED,
     " fov atan ftheta scaramuzza ocam radialdivision division thinprismfisheye fisheye62 fisheye624 "
     "model3 camtype2 camtype3 "},
};

static int model_named_by(const ClimgKey *key)
{
    if (!key || !*key->text)
        return CLIMG_LENS_AUTO;
    /* RealSense prints distortion.brown_conrady and RS2_DISTORTION_BROWN_CONRADY. */
    g_autofree char *squashed = climg_key_squash(key->text);
    const char *prefix = strstr(squashed, "distortion"),
               *name = prefix ? prefix + strlen("distortion") : squashed;
    g_autofree char *word = g_strconcat(" ", g_ascii_isdigit(*name) ? key->name : "", name, " ", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(models); i++)
        if (strstr(models[i].names, word))
            return models[i].model;
    return UNKNOWN;
}

static bool has_distortion(const ClimgCameraKeys *keys)
{
    g_autoptr(GArray) list = climg_key_numbers(climg_camera_key(keys, KEY_DISTORTION), NULL);
    bool found = false;
    for (guint i = 0; list && i < list->len; i++)
        found |= g_array_index(list, double, i) != 0;
    for (ClimgKeyMeaning meaning = KEY_K1; meaning <= KEY_K3; meaning++)
        found |= climg_key_is_set(climg_camera_key(keys, meaning), 0);
    return found;
}

static bool refuse(const ClimgKey *key, const char *advice, GError **error)
{
    return climg_invalid(error, "%s is %.40s, a lens model that is not supported%s", key->shown, key->text,
                         advice);
}

/* A file may name a projection and a distortion apart. If one is "pinhole" or "radtan", the other decides.
 */
static bool add_name(const ClimgCameraKeys *keys, const ClimgKey *key, ClimgLensModel given, int *model,
                     GError **error)
{
    int named = model_named_by(key);
    if (named == ALMOST_PINHOLE && given != CLIMG_LENS_PINHOLE && has_distortion(keys))
        return refuse(key, ": set model=pinhole to take its coefficients as OpenCV's", error);
    if (named == ALMOST_PINHOLE)
        named = CLIMG_LENS_PINHOLE;
    if (named < CLIMG_LENS_AUTO)
        return refuse(key, "", error);
    if (named > CLIMG_LENS_PINHOLE && *model > CLIMG_LENS_PINHOLE && named != *model)
        return climg_invalid(error, "%s is %.40s, which is not supported with the %s model", key->shown,
                             key->text, climg_lens_model_name(*model));
    *model = MAX(*model, named);
    return true;
}

/* Keys such as `model` and `camera_model` name the product in some files, and the lens in others. */
static bool names_the_lens(const ClimgCameraKeys *keys, const ClimgKey *key)
{
    const int named = model_named_by(key);
    const ClimgKey *matrix = climg_camera_key(keys, KEY_CAMERA_MATRIX);
    if (key->meaning == KEY_CAMERA_MODEL && matrix && g_str_equal(matrix->name, "intrinsic"))
        return true; /* Kalibr's projection */
    if (climg_camera_key(keys, KEY_DISTORTION_MODEL))
        return named == UNSUPPORTED || named > CLIMG_LENS_FISHEYE || (named == CLIMG_LENS_FISHEYE && !matrix);
    return named != UNKNOWN || (key->meaning == KEY_CAMERA_MODEL && matrix);
}

static bool add_names(const ClimgCameraKeys *keys, ClimgLensModel given, int *model, GError **error)
{
    const ClimgKey *unknown = NULL;
    for (ClimgKeyMeaning meaning = KEY_CAMERA_MODEL; meaning <= KEY_OTHER_MODEL; meaning++) {
        const ClimgKey *nearest = climg_camera_key(keys, meaning);
        int tries = 0;
        FOR_EACH_KEY (key, keys->keys) {
            if (!nearest || key->meaning != meaning || !g_str_equal(key->scope, nearest->scope) ||
                tries++ >= MOST_NAMES)
                continue;
            if (!names_the_lens(keys, key))
                unknown = key;
            else if (!add_name(keys, key, given, model, error))
                return false;
        }
    }
    if (!add_name(keys, climg_camera_key(keys, KEY_DISTORTION_MODEL), given, model, error))
        return false;
    /* Tools that write fx and its like have many models, so a name that we do not know is likely one of them.
     */
    return !unknown || keys->has_matrix || *model != CLIMG_LENS_AUTO || given != CLIMG_LENS_AUTO ||
           refuse(unknown, ": if it names something else, set model", error);
}

bool climg_read_lens_model(const ClimgCameraKeys *keys, ClimgLensModel given, ClimgLensModel *model,
                           GError **error)
{
    const ClimgKey *distortion = climg_camera_key(keys, KEY_DISTORTION_MODEL);
    int named = CLIMG_LENS_AUTO;
    if (climg_camera_key(keys, KEY_GYROFLOW)) {
        named = CLIMG_LENS_FISHEYE;
        if (model_named_by(distortion) != CLIMG_LENS_AUTO && model_named_by(distortion) != named)
            return refuse(distortion, "", error);
    } else if (!add_names(keys, given, &named, error)) {
        return false;
    }

    const ClimgKey *fisheye = climg_camera_key(keys, KEY_FISHEYE_SWITCH);
    if (named == CLIMG_LENS_AUTO && fisheye)
        named = climg_key_is_set(fisheye, 0) ? CLIMG_LENS_FISHEYE : CLIMG_LENS_PINHOLE;
    *model = given == CLIMG_LENS_AUTO ? named : given;
    return true;
}
