#include "io/calibration/spellings.h"
#include <string.h>

/* The first word of each row stands for the others, which are longest first. */
static const char *const abbreviations[][7] = {
    {"calib", "calibration"},
    {"cam", "camera"},
    {"center", "centre"},
    {"coef", "coefficients", "coefficient", "coeffs", "coeff", "coefs"},
    {"dim", "dimensions", "dimension", "dims"},
    {"dist", "distortions", "distortion", "distort"},
    {"img", "image"},
    {"intrinsic", "intrinsics"},
    {"mat", "matrix", "mtx"},
    {"param", "parameters", "parameter", "params"},
    {"proj", "projection"},
    {"rect", "rectification", "rectified"},
    {"res", "resolution"},
    {"rot", "rotation"},
    {"trans", "translation"},
    {"vec", "vector"},
};

/* In order of preference. A dot is a level, or nothing: `camera: {matrix: ...}` is camera_matrix. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long rows are split */
static const char *const spellings[] = {
    [KEY_GROUP] =
        "camera camera_info camera_parameters camera_intrinsics camera_calibration calibration image "
        "intrinsics intrinsic_parameters parameters projection projection_parameters distortion "
        "distortion_coefficients distortion_parameters mirror_parameters fisheye_params lens resolution "
        "image_size stereo stereo_rectification_data",

    [KEY_CAMERA_MATRIX] =
        "camera_matrix K M intrinsics matrix intrinsic_matrix intrinsics_camera_matrix camera_intrinsics "
        "camera_intrinsic_matrix calibration_matrix K_matrix camera_K intrinsic_parameters CM",
    [KEY_DISTORTION] =
        "distortion_coefficients D distortion distortion_parameters distortion_vector distortion_matrix "
        "camera_distortion camera_distortion_coefficients lens_distortion camera_D coefficients DC kc",
    [KEY_RECTIFICATION] = "rectification_matrix rectification R_rect rectified_rotation",
    [KEY_PROJECTION] = "projection_matrix projection P P_rect",
    [KEY_R] = "R",
    [KEY_POSE_ROTATION] = "rotation rotation_matrix rotation_vector R_stereo stereo_R om",
    [KEY_POSE_TRANSLATION] = "T translation translation_vector translation_matrix T_stereo stereo_T",
    [KEY_VIEW_SIZE] = "S_rect",

    [KEY_FX] = "fx focal_length_x focal_x fu gamma1 mu",
    [KEY_FY] = "fy focal_length_y focal_y fv gamma2 mv",
    [KEY_CX] = "cx ppx principal_point_x principal_x optical_center_x center_x u0 cu pu",
    [KEY_CY] = "cy ppy principal_point_y principal_y optical_center_y center_y v0 cv pv",
    [KEY_K1] = "k1 distortion_k1",
    [KEY_K2] = "k2 distortion_k2",
    [KEY_P1] = "p1 distortion_p1",
    [KEY_P2] = "p2 distortion_p2",
    [KEY_K3] = "k3 distortion_k3",
    [KEY_K4] = "k4 distortion_k4",
    [KEY_K5] = "k5 distortion_k5",
    [KEY_K6] = "k6 distortion_k6",
    [KEY_S1] = "s1",
    [KEY_S2] = "s2",
    [KEY_S3] = "s3",
    [KEY_S4] = "s4",
    [KEY_TAU_X] = "tau_x",
    [KEY_TAU_Y] = "tau_y",
    [KEY_XI] = "xi",
    [KEY_ALPHA] = "alpha",
    [KEY_BETA] = "beta",

    [KEY_DISTORTION_MODEL] = "distortion_model distortion_type",
    [KEY_CAMERA_MODEL] = "camera_model",
    [KEY_OTHER_MODEL] =
        "model_type camera_type lens_type lens_model projection_type projection_model model type",
    [KEY_FISHEYE_SWITCH] = "fisheye_model fisheye is_fisheye",
    [KEY_WIDTH] =
        "image_width width resolution.width image_size.width calib_dimension.w frame_width camera_width "
        "image_w",
    [KEY_HEIGHT] = "image_height height resolution.height image_size.height calib_dimension.h frame_height "
                   "camera_height image_h",
    [KEY_WIDTH_AND_HEIGHT] =
        "resolution cameraResolution image_size image_resolution image_dimensions frame_size S",
    [KEY_HEIGHT_AND_WIDTH] = "image_shape frame_shape",
    [KEY_WINDOW_X] = "roi.x_offset",
    [KEY_WINDOW_Y] = "roi.y_offset",
    [KEY_WINDOW_WIDTH] = "roi.width",
    [KEY_WINDOW_HEIGHT] = "roi.height",
    [KEY_BINNING_X] = "binning_x",
    [KEY_BINNING_Y] = "binning_y",
    [KEY_ASYMMETRICAL] = "asymmetrical",
    [KEY_GYROFLOW] = "fisheye_params",
    [KEY_UNSUPPORTED_SWITCH] =
        "digital_lens is_superview interpolations distortion_model_id use_opencv_standard",
    [KEY_UNSUPPORTED_FACTOR] = "input_horizontal_stretch input_vertical_stretch crop",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

char *climg_key_squash(const char *text)
{
    char *squashed = g_strdup(text), *to = squashed;
    for (; *text; text++)
        if (g_ascii_isalnum(*text))
            *to++ = g_ascii_tolower(*text);
    *to = '\0';
    return squashed;
}

/* Appends the first word of `text`, or else its first letter, and returns what follows. */
static const char *append_word(GString *name, const char *text)
{
    for (gsize row = 0; row < G_N_ELEMENTS(abbreviations); row++)
        for (const char *const *word = abbreviations[row] + 1; *word && **word == *text; word++)
            if (g_str_has_prefix(text, *word)) {
                g_string_append(name, abbreviations[row][0]);
                return text + strlen(*word);
            }
    g_string_append_c(name, *text);
    return text + 1;
}

char *climg_key_abbreviate(const char *squashed)
{
    GString *name = g_string_new(NULL);
    while (*squashed)
        squashed = append_word(name, squashed);
    return g_string_free(name, FALSE);
}

/* From a name to its meaning and preference. A group's name has a slash after it. */
static gpointer index_spellings(gpointer unused)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (ClimgKeyMeaning meaning = KEY_GROUP; meaning < G_N_ELEMENTS(spellings); meaning++) {
        g_auto(GStrv) words = g_strsplit(spellings[meaning], " ", 0);
        for (int i = 0; words[i]; i++) {
            g_autofree char *squashed = climg_key_squash(words[i]), *name = climg_key_abbreviate(squashed);
            g_hash_table_insert(index, g_strconcat(name, meaning == KEY_GROUP ? "/" : "", NULL),
                                g_memdup2(&(ClimgKey){meaning, i}, sizeof(ClimgKey)));
        }
    }
    return index;
}

bool climg_key_look_up(const char *name, ClimgKey *key)
{
    static GOnce once = G_ONCE_INIT;
    const ClimgKey *found = g_hash_table_lookup(g_once(&once, index_spellings, NULL), name);
    key->meaning = found ? found->meaning : KEY_UNKNOWN;
    key->preference = found ? found->preference : 0;
    return found;
}

bool climg_key_is_group(const char *name)
{
    g_autofree char *as_group = g_strconcat(name, "/", NULL);
    return climg_key_look_up(as_group, &(ClimgKey){0});
}
