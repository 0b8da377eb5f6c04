/* Which cameras a calibration's keys describe, and which of them a user means. */
#pragma once

#include "io/calibration/keys.h"

typedef enum {
    CLIMG_LABEL_SIDE,   /* left, right, or a number that counts from 0 whatever the file */
    CLIMG_LABEL_NONE,   /* its index is its place in the file */
    CLIMG_LABEL_NUMBER, /* counts from 1, unless the file has a 0 */
} ClimgCameraLabel;

/* One camera's share of the keys. */
typedef struct {
    const ClimgKeys *keys;
    const char *scope;
    int index;
    ClimgCameraLabel label;
    bool has_matrix; /* and not fx, fy, cx and cy */
    bool is_alone;   /* in its file */
} ClimgCameraKeys;

/* An array of ClimgCameraKeys, which refer to `keys`. */
GArray *climg_cameras_list(const ClimgKeys *keys);

/* NULL if there is none. */
const ClimgCameraKeys *climg_cameras_find_index(const GArray *cameras, int index);

/* 0 for left, 1 for right, and -1 for any other name or for NULL. */
int climg_camera_side(const char *name);

/* From one or more. `name` is a user's, and NULL for the first. */
const ClimgCameraKeys *climg_cameras_choose(const GArray *cameras, const char *name, GError **error);

/* The innermost level of a scope, with its slash. */
const char *climg_scope_name(const char *scope);

/* The first key that is labelled for the camera of that index, as R2 and R_right are for 1. */
const ClimgKey *climg_keys_find_for_index(const ClimgKeys *keys, int index, ClimgKeyMeaning meaning);
