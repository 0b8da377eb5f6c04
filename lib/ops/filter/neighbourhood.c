#include "ops/filter/neighbourhood.h"
#include "core/shapes.h"
#include "filter/tile-args.h"
#include <string.h>

extern const ClimgSource climg_pad_cl;

enum {
    MOST_PADDED_ROWS = 8,
    TILE_HEIGHT = 16,
    CPU_TILE_BYTES = 8192,
    ROOM_STEP = 64,
    UPLOAD_ROW = 32768,
};

int climg_subsampled_size(int size)
{
    return (size / 2 + 1) / 2 * 2 + 1;
}

bool climg_window_set_anchor(ClimgWindow *window, int x, int y, GError **error)
{
    window->anchor[0] = x < 0 ? window->size[0] / 2 : x;
    window->anchor[1] = y < 0 ? window->size[1] / 2 : y;
    return climg_check_range(x, -1, window->size[0] - 1, "anchor-x", error) &&
           climg_check_range(y, -1, window->size[1] - 1, "anchor-y", error);
}

int climg_window_reach(const ClimgWindow *window)
{
    int reach = 1;
    for (int axis = 0; axis < 2; axis++) {
        const int further = MAX(window->anchor[axis], window->size[axis] - 1 - window->anchor[axis]);
        reach = MAX(reach, further);
    }
    return reach;
}

int climg_window_place(const ClimgWindow *window, int x, int y)
{
    const int reach = climg_window_reach(window);
    return (y - window->anchor[1] + reach) * (2 * reach + 1) + x - window->anchor[0] + reach;
}

static bool launch_tiled(const ClimgTiledKernel *kernel, const ClimgWindow *window, int reach, GError **error)
{
    const ClimgImage *src = window->src, *dst = window->dst;
    const bool gpu = climg_wants_gpu_shape(src);
    const int rows = gpu && kernel->rows_on_gpu ? kernel->rows_on_gpu : 4;
    ClimgShape shape = climg_padded_shape(src, kernel->lanes_on_gpu ? kernel->lanes_on_gpu : 8, rows);
    shape.tile_height = TILE_HEIGHT;
    shape.group_height = gpu ? TILE_HEIGHT / rows : 1;
    if (!gpu) /* whole rows come from memory fastest */
        shape.tile_width = CPU_TILE_BYTES / climg_depth_info(src->depth)->bytes;
    Surroundings edge = {.x = window->origin[0], .y = window->origin[1], .rule = (gint32)window->border};
    for (int c = 0; c < src->channels; c++)
        climg_encode_sample(src->depth, window->border_value[c],
                            edge.constants + c * climg_depth_info(src->depth)->bytes);
    /* A padded copy counts as unaligned whatever the window's size, so that a new size builds no kernel. */
    const bool shifted = gpu && (reach == 0 || edge.x * climg_pixel_bytes(src) % 16);

    ClimgLaunchLists lists = {
        {CLIMG_STORED_DEFINES(src), {"REACH", reach}, {"ROWS", rows}, {"SHIFTED", shifted}},
        {CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), CLIMG_VALUE(edge)}};
    climg_add_defines(&lists, kernel->defines);
    climg_add_args(&lists, kernel->args);
    return climg_check_enum((int)window->border, CLIMG_BORDER_WRAP, "border", error) &&
           climg_launch(&(ClimgLaunch){kernel->source, kernel->kernel, shape, dst->width * dst->channels,
                                       dst->height, lists.defines, lists.args},
                        error);
}

bool climg_launch_tiled(const ClimgTiledKernel *kernel, const ClimgWindow *window, GError **error)
{
    return launch_tiled(kernel, window, climg_window_reach(window), error);
}

bool climg_image_with_margin(ClimgImage *image, const ClimgImage *like, const gint32 extra[2], GError **error)
{
    /* Room comes in steps, so that the buffer is recycled while a filter's size changes. An odd number of
     * cache lines in a row spreads a column over the cache. */
    const int row_bytes = (like->width + climg_round_up(extra[0] + 1, ROOM_STEP)) * climg_pixel_bytes(like);
    const int rows = like->height + climg_round_up(extra[1] + MOST_PADDED_ROWS, ROOM_STEP);
    *image = (ClimgImage){.stride = climg_round_up(row_bytes, 64) | 64,
                          .width = like->width + extra[0],
                          .height = like->height + extra[1],
                          .depth = like->depth,
                          .channels = like->channels};
    image->buffer =
        climg_buffer_new(climg_image_device(like), MIN((guint64)image->stride * rows, G_MAXSIZE), error);
    return image->buffer;
}

bool climg_pad(ClimgImage *padded, const ClimgWindow *window, GError **error)
{
    ClimgImage like = *window->dst;
    like.depth = window->src->depth;
    ClimgWindow copy = *window;
    copy.dst = padded;
    for (int axis = 0; axis < 2; axis++)
        copy.origin[axis] -= window->anchor[axis];
    return climg_check_apart(window->src, window->dst, error) &&
           climg_image_with_margin(padded, &like, (gint32[]){window->size[0] - 1, window->size[1] - 1},
                                   error) &&
           launch_tiled(&(ClimgTiledKernel){&climg_pad_cl, "pad"}, &copy, 0, error);
}

ClimgShape climg_padded_shape(const ClimgImage *dst, int lanes_on_gpu, int rows)
{
    const int lanes = MIN(lanes_on_gpu, 16 / climg_depth_info(dst->depth)->bytes);
    return climg_block_shape(&climg_padded_blocks, dst, lanes, rows);
}

void climg_append_strip(GByteArray *strips, int x, int y, int length)
{
    const ClimgStrip strip = {x, y, length};
    g_byte_array_append(strips, (const guint8 *)&strip, sizeof strip);
}

void climg_lengthen_strips(GByteArray *strips, guint bytes)
{
    const guint used = strips->len;
    memset(g_byte_array_set_size(strips, bytes)->data + used, 0, bytes - used);
}

/* For strips that outgrow a table. The kernel takes them as bytes. */
static bool upload(ClimgImage *image, const ClimgImage *beside, GByteArray *strips, GError **error)
{
    climg_lengthen_strips(strips, climg_round_up((int)strips->len, UPLOAD_ROW));
    return climg_scratch_image(image, beside, UPLOAD_ROW, (int)(strips->len / UPLOAD_ROW), CLIMG_DEPTH_8U, 1,
                               error) &&
           climg_image_write(image, strips->data, UPLOAD_ROW, error);
}

bool climg_launch_stencil(const ClimgStencilKernel *kernel, const ClimgWindow *window, GError **error)
{
    const ClimgImage *dst = window->dst;
    GByteArray *strips = kernel->strips;
    const bool large = strips->len > CLIMG_MAX_TABLE_BYTES;
    g_auto(ClimgImage) padded = {0}, stencil = {0};
    if ((large && !upload(&stencil, dst, strips, error)) || !climg_pad(&padded, window, error))
        return false;

    const ClimgArg table = {"stencil", .value = strips->data, .size = strips->len, .is_table = true};
    ClimgLaunchLists lists = {{{"ROWS", kernel->rows}, {"LARGE_STENCIL", large}},
                              {CLIMG_READS("src", &padded), CLIMG_WRITES("dst", dst),
                               large ? (ClimgArg)CLIMG_READS("stencil", &stencil) : table,
                               CLIMG_VALUE(kernel->strip_count)}};
    climg_add_defines(&lists, kernel->defines);
    climg_add_args(&lists, kernel->args);
    return climg_launch(&(ClimgLaunch){kernel->source, kernel->kernel, kernel->shape,
                                       dst->width * (kernel->by_pixels ? 1 : dst->channels), dst->height,
                                       lists.defines, lists.args},
                        error);
}
