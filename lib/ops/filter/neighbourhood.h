/* How filters get at the pixels around each output. Small ones read a tile in shared memory, and large ones a
 * padded copy of the source; kernels/filter/tile.h resolves the border for both. */
#pragma once

#include "core/launch.h"
#include "core/params.h"
#include "filter/stencil-args.h"

/* The images have been checked. */
typedef struct {
    const ClimgImage *src, *dst;
    gint32 size[2], anchor[2];
    gint32 origin[2]; /* the source's pixel under the output's first */
    ClimgBorder border;
    const double *border_value;
} ClimgWindow;

/* What kernels/filter/stored.h needs. */
/* clang-format off */
#define CLIMG_STORED_DEFINES(image)                            \
    {"SAMPLE_BYTES", climg_depth_info((image)->depth)->bytes}, \
    {"IS_SIGNED", (image)->depth == CLIMG_DEPTH_16S},          \
    {"IS_FLOAT", (image)->depth == CLIMG_DEPTH_32F}
/* clang-format on */

/* A window's size along an axis that is subsampled: its radius is halved and rounded up. */
int climg_subsampled_size(int size);

/* Sets the window's anchor, where -1 is the centre. */
bool climg_window_set_anchor(ClimgWindow *window, int x, int y, GError **error);

/* The radius of the smallest centred square that holds the window, and at least 1. */
int climg_window_reach(const ClimgWindow *window);

/* Where a pixel of the window lies in that square, counted by row. */
int climg_window_place(const ClimgWindow *window, int x, int y);

/* A kernel that begins with TILED_ARGS. */
typedef struct {
    const ClimgSource *source;
    const char *kernel;
    int lanes_on_gpu, rows_on_gpu; /* of an item's block; 0 for the usual 8 by 4 */
    const ClimgDefine *defines;    /* both are further ones, and may be NULL */
    const ClimgArg *args;
} ClimgTiledKernel;

/* The kernel is unrolled over the window's square, so its reach must be small. */
bool climg_launch_tiled(const ClimgTiledKernel *kernel, const ClimgWindow *window, GError **error);

/* An image of the type of `like`, with room for `extra` more columns and rows. It may pass CLIMG_MAX_SIDE,
 * and whole blocks can be read beyond its right and bottom. Release it with g_auto(ClimgImage). */
bool climg_image_with_margin(ClimgImage *image, const ClimgImage *like, const gint32 extra[2],
                             GError **error);

/* A copy of the source with its border, in which each output's window starts at the output's own position. */
bool climg_pad(ClimgImage *padded, const ClimgWindow *window, GError **error);

/* For kernels that read a padded image in blocks of up to 8 `rows`. */
ClimgShape climg_padded_shape(const ClimgImage *dst, int lanes_on_gpu, int rows);

void climg_append_strip(GByteArray *strips, int x, int y, int length);

/* With zeros. */
void climg_lengthen_strips(GByteArray *strips, guint bytes);

/* A kernel that takes the padded source, the output and STENCIL_ARGS; see kernels/filter/stencil.h. */
typedef struct {
    const ClimgSource *source;
    const char *kernel;
    ClimgShape shape;
    int rows;
    GByteArray *strips; /* may be lengthened */
    gint32 strip_count;
    const ClimgDefine *defines;
    const ClimgArg *args;
    bool by_pixels; /* positions across are pixels, not samples */
} ClimgStencilKernel;

bool climg_launch_stencil(const ClimgStencilKernel *kernel, const ClimgWindow *window, GError **error);
