#include "ops/pixel/look-up.h"
#include "ops/pixel/pointwise.h"
#include <climg/lut.h>

extern const ClimgSource climg_look_up_cl;

bool climg_look_up_columns(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *table,
                           const gint32 columns[4], GError **error)
{
    const ClimgImage from = climg_as_samples(src), to = climg_as_samples(dst);
    const int entry_bytes = climg_pixel_bytes(&to);
    int rows;
    ClimgShape shape = climg_pointwise_shape(dst, entry_bytes, &rows);
    /* Each group copies the table, so a tile is made worth it. */
    shape.tile_height *= 2;
    return climg_launch(
        &(ClimgLaunch){&climg_look_up_cl, "look_up", shape, to.width, to.height,
                       CLIMG_DEFINES({"CHANNELS", table->channels > 1 ? src->channels : 1},
                                     {"ENTRY_BYTES", entry_bytes}, {"ROWS", rows}),
                       CLIMG_ARGS(CLIMG_WRITES("dst", &to), CLIMG_READS_POINTWISE("src", &from),
                                  CLIMG_READS("table", table),
                                  {"columns", .value = columns, .size = sizeof(gint32[4])})},
        error);
}

bool climg_look_up(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *table, GError **error)
{
    return climg_check_image(src, "source", error) &&
           climg_check_type(src, "source", CLIMG_DEPTH_8U, src->channels, error) &&
           climg_check_32_bits(table, "table", error) &&
           climg_check_type(table, "table", table->depth, table->channels > 1 ? src->channels : 1, error) &&
           climg_check_size(table, "table", 256, 1, error) &&
           climg_check_type(dst, "destination", table->depth, src->channels, error) &&
           climg_check_size(dst, "destination", src->width, src->height, error) &&
           climg_look_up_columns(src, dst, table, (gint32[]){0, 1, 2, 3}, error);
}
