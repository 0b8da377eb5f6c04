/* Where a frame keeps its components. */
#pragma once

#include "common/frame-args.h"
#include "core/params.h"
#include <climg/frame.h>

typedef enum {
    CLIMG_MODEL_GRAY,
    CLIMG_MODEL_RGB,
    CLIMG_MODEL_YUV,
} ClimgModel;

/* Of the layouts that mix two grids in their only plane. */
typedef enum {
    CLIMG_UNPACKED,
    CLIMG_PACKED_PAIRS, /* has two views: of pixels for luma, and of pairs for chroma */
    CLIMG_PACKED_SIXES, /* has none */
} ClimgPacking;

typedef struct {
    ClimgModel model;
    guint8 channels[4]; /* of each plane's view; 0 where there is none */
    guint8 places[4];   /* of R, G, B or Y, U, V, and then alpha or padding; see PLACE */
    bool has_alpha;
    guint8 chroma_shift[2]; /* 1 along an axis where chroma is subsampled */
    ClimgPacking packing;
} ClimgLayoutInfo;

/* For a frame whose layout has passed this. */
bool climg_check_layout(ClimgLayout layout, GError **error);
const ClimgLayoutInfo *climg_layout_info(const ClimgFrame *frame);
ClimgGrid climg_plane_grid(const ClimgFrame *frame, int plane);
bool climg_is_subsampled(ClimgGrid grid);

/* The entries of `planes` that are in use, and a view that covers all the bytes of one of them. */
int climg_stored_plane_count(const ClimgFrame *frame);
ClimgImage climg_stored_plane(const ClimgFrame *frame, int plane);

/* The views that the layout's places refer to. */
int climg_view_count(const ClimgFrame *frame);
ClimgImage climg_plane_view(const ClimgFrame *frame, int plane);

/* `role` names the frame in the message. */
bool climg_check_frame(const ClimgFrame *frame, const char *role, GError **error);

/* Both are sound, and of one layout and depth. */
bool climg_check_frames(const ClimgFrame *src, const ClimgFrame *dst, GError **error);
bool climg_check_same_size(const ClimgFrame *src, const ClimgFrame *dst, GError **error);

/* A frame with the device and the colours of `like`. Release it with g_auto(ClimgFrame). */
bool climg_scratch_frame(ClimgFrame *frame, const ClimgFrame *like, ClimgLayout layout, int width, int height,
                         ClimgDepth depth, GError **error);

/* Calls `work` for each field of interlaced frames, and otherwise once. They have been checked. */
bool climg_for_each_field(const ClimgFrame *src, const ClimgFrame *dst, ClimgFrameWork work, gpointer data,
                          GError **error);
