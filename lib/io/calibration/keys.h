/* A calibration's tree as a flat list of keys, each with what it means and which camera it is for. */
#pragma once

#include "io/tree.h"

typedef enum {
    KEY_UNKNOWN,
    KEY_GROUP, /* only holds other keys, and names no camera */

    /* Lists of numbers. */
    KEY_CAMERA_MATRIX,
    KEY_DISTORTION,
    KEY_RECTIFICATION,
    KEY_PROJECTION,
    KEY_R, /* a rectification or a pose */
    KEY_POSE_ROTATION,
    KEY_POSE_TRANSLATION,
    KEY_VIEW_SIZE,

    /* Single numbers. From KEY_K1 on, they are in the order of a pinhole's distortion. */
    KEY_FX,
    KEY_FY,
    KEY_CX,
    KEY_CY,
    KEY_K1,
    KEY_K2,
    KEY_P1,
    KEY_P2,
    KEY_K3,
    KEY_K4,
    KEY_K5,
    KEY_K6,
    KEY_S1,
    KEY_S2,
    KEY_S3,
    KEY_S4,
    KEY_TAU_X,
    KEY_TAU_Y,
    KEY_XI,
    KEY_ALPHA,
    KEY_BETA,

    /* A camera that lacks one of these has that of what encloses it. */
    KEY_DISTORTION_MODEL,
    KEY_CAMERA_MODEL,
    KEY_OTHER_MODEL, /* may just as well name the product */
    KEY_FISHEYE_SWITCH,
    KEY_WIDTH,
    KEY_HEIGHT,
    KEY_WIDTH_AND_HEIGHT,
    KEY_HEIGHT_AND_WIDTH,
    KEY_WINDOW_X,
    KEY_WINDOW_Y,
    KEY_WINDOW_WIDTH,
    KEY_WINDOW_HEIGHT,
    KEY_BINNING_X,
    KEY_BINNING_Y,
    KEY_ASYMMETRICAL,
    KEY_GYROFLOW,
    KEY_UNSUPPORTED_SWITCH, /* would change the picture, unless it is empty, false or 0 */
    KEY_UNSUPPORTED_FACTOR, /* or 1 */
} ClimgKeyMeaning;

typedef struct {
    ClimgKeyMeaning meaning;
    int preference;    /* among keys of one meaning, the lowest counts */
    const char *scope; /* what encloses it, as in "" and "cameras/#1/". The 2 of M2 is a level too */
    const char *name;  /* in lower case, with no separators, and with the usual words abbreviated */
    const char *shown; /* as the file has it */
    const char *text;  /* its values */
    bool is_last;      /* of the file */
    bool is_cut;       /* the file ends before its values do */
} ClimgKey;

typedef struct {
    GArray *list; /* of ClimgKey */
    GStringChunk *strings;
} ClimgKeys;

ClimgKeys climg_keys_collect(const ClimgNode *root);
void climg_keys_clear(ClimgKeys *keys);

#define FOR_EACH_KEY(key, keys) \
    for (const ClimgKey *key = (gpointer)(keys)->list->data, *end = key + (keys)->list->len; key < end; key++)

/* NULL if there is none. A NULL scope stands for anywhere. */
const ClimgKey *climg_keys_find(const ClimgKeys *keys, const char *scope, ClimgKeyMeaning meaning);
const ClimgKey *climg_keys_find_name(const ClimgKeys *keys, const char *name);

/* Lower case, with only letters and digits. */
char *climg_key_squash(const char *text);

/* Leaves the number as it is if `key` is NULL or empty. */
bool climg_key_number(const ClimgKey *key, double *number, GError **error);

/* Whether the key is there, and is other than empty, false, 0 and `neutral`. */
bool climg_key_is_set(const ClimgKey *key, double neutral);

/* An array of double, which is empty if `key` is NULL. */
GArray *climg_key_numbers(const ClimgKey *key, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgKeys, climg_keys_clear)
