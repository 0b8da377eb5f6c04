#include "ops/geometry/sampler.h"

extern const ClimgSource climg_remap_cl, climg_subsample_map_cl;

static bool check_map(const ClimgImage *map, const char *role, int channels, int width, int height,
                      GError **error)
{
    return climg_check_type(map, role, CLIMG_DEPTH_32F, channels, error) &&
           climg_check_size(map, role, width, height, error);
}

/* The map is most of the traffic, and streams best in wide rows. */
static ClimgShape remap_shape(const ClimgImage *dst)
{
    if (!climg_wants_gpu_shape(dst))
        return climg_streaming_shape(dst);
    if (dst->channels == 3)
        return climg_gathering_shape(dst);
    return climg_pixel_bytes(dst) == 1 ? (ClimgShape){2, 32, 8, 64, 32} : (ClimgShape){2, 32, 4, 64, 16};
}

bool climg_remap(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *map_x,
                 const ClimgImage *map_y, const ClimgWarpParams *params, GError **error)
{
    ClimgSampler sampler;
    return climg_sampler_init(&sampler, src, dst, params, error) &&
           check_map(map_x, map_y ? "x map" : "map", map_y ? 1 : 2, dst->width, dst->height, error) &&
           (!map_y || check_map(map_y, "y map", 1, dst->width, dst->height, error)) &&
           climg_launch(&(ClimgLaunch){&climg_remap_cl, "remap", remap_shape(dst), dst->width, dst->height,
                                       CLIMG_DEFINES({"INTERPOLATION", sampler.interpolation}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_READS("map_x", map_x),
                                                  CLIMG_READS("map_y", map_y ? map_y : map_x),
                                                  CLIMG_VALUE(sampler.border))},
                        error);
}

bool climg_subsample_map(const ClimgImage *map, const ClimgImage *plane_map, const ClimgGrid *grid,
                         GError **error)
{
    if (!climg_given(grid, error))
        return false;
    for (int axis = 0; axis < 2; axis++)
        if (!climg_check_range(grid->step[axis], 1, 2, "A grid's step", error) ||
            !climg_check_range(grid->origin[axis], 0, 0.5, "A grid's origin", error))
            return false;

    const gint32 step[2] = {grid->step[0], grid->step[1]};
    const float origin[2] = {(float)grid->origin[0], (float)grid->origin[1]};
    return climg_check_type(map, "map", CLIMG_DEPTH_32F, 2, error) &&
           check_map(plane_map, "plane's map", 2, climg_divide_up(map->width, step[0]),
                     climg_divide_up(map->height, step[1]), error) &&
           climg_launch(&(ClimgLaunch){&climg_subsample_map_cl, "subsample_map",
                                       climg_gathering_shape(plane_map), plane_map->width, plane_map->height,
                                       NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", map), CLIMG_WRITES("dst", plane_map),
                                                  CLIMG_VALUE(step), CLIMG_VALUE(origin))},
                        error);
}
