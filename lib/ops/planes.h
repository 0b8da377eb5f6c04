/* Running an image operation on a frame: the loops over fields and planes, and what becomes of chroma. */
#pragma once

#include "core/launch.h"
#include "frame/color.h"

typedef struct {
    const ClimgFrame *frame; /* the source, which may have been unpacked, or be a field */
    const ClimgImage *src, *dst;
    ClimgGrid grid;
    int spare_channel;      /* holds alpha or padding; -1 if none does */
    double border_value[4]; /* the border's colour, in this plane's terms */
} ClimgPlane;

typedef enum {
    CLIMG_ALL_PLANES,
    /* With these two the operation sees R, G and B in one plane, or luma. Alpha is kept. */
    CLIMG_CHROMA_KEPT,
    CLIMG_CHROMA_NEUTRAL,
} ClimgChromaPolicy;

/* Which pixels an output pixel comes from. */
typedef enum {
    CLIMG_READS_NEIGHBOURS, /* the frames have one size, and fields are treated one by one */
    CLIMG_READS_IN_PLACE,   /* they have one size, and fields make no difference */
    CLIMG_READS_ANYWHERE,   /* they are progressive */
} ClimgReach;

typedef struct {
    bool (*operate)(const ClimgPlane *plane, gconstpointer data, GError **error);
    gconstpointer data;
    ClimgChromaPolicy chroma;
    ClimgReach reach;
    guint32 border_color;
    bool needs_whole_colors; /* planar RGB is interleaved, and interleaved YUV is not */
    bool needs_luma;         /* RGB goes through full-range YUV */
    bool weighs_alpha;       /* planes with straight alpha are interleaved */
} ClimgPlaneWork;

/* Checks the frames. Whatever the planes' launches can be is joined into one. */
bool climg_for_each_plane(const ClimgFrame *src, const ClimgFrame *dst, const ClimgPlaneWork *work,
                          GError **error);

/* That of the frame which `operate` sees. */
ClimgLayout climg_working_layout(const ClimgFrame *frame, const ClimgPlaneWork *work);

/* Copies a plane, unless the operation works in place. */
bool climg_keep_plane(const ClimgPlane *plane, GError **error);

/* A plane's `kept_channels`. */
guint32 climg_spare_channels(const ClimgPlane *plane);

/* The channel of a plane that holds straight alpha, or NO_ALPHA. */
int climg_straight_alpha(const ClimgPlane *plane);

/* Calls `work` on copies of checked frames that have the layout, depth and range of `form`, where theirs
 * differ. */
bool climg_work_in_form(const ClimgFrame *src, const ClimgFrame *dst, const ClimgFrame *form,
                        ClimgFrameWork work, gpointer data, GError **error);

/* The same, for work that takes any frame but packed 4:2:2. */
bool climg_work_unpacked(const ClimgFrame *src, const ClimgFrame *dst, ClimgFrameWork work, gpointer data,
                         GError **error);
