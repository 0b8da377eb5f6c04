#include "core/shapes.h"
#include "ops/geometry/sampler.h"

extern const ClimgSource climg_remap_cl, climg_subsample_map_cl;

static bool check_map(const ClimgImage *map, const char *role, int channels, int width, int height,
                      GError **error)
{
    return climg_check_type(map, role, CLIMG_DEPTH_32F, channels, error) &&
           climg_check_size(map, role, width, height, error);
}

static bool remap(const ClimgSampler *sampler, const ClimgImage *map_x, const ClimgImage *map_y,
                  GError **error)
{
    const ClimgImage *dst = sampler->dst;
    const int bytes = climg_pixel_bytes(dst);
    const ClimgShape shape = dst->channels == 3 && bytes > 3 && climg_wants_gpu_shape(dst)
                                 ? climg_gathering_shape(dst)
                                 : climg_shape(bytes == 1   ? &climg_remap_bytes
                                               : bytes == 3 ? &climg_remap_triples
                                                            : &climg_remap_wide,
                                               dst);
    return climg_launch(
        &(ClimgLaunch){&climg_remap_cl, "remap", shape, dst->width, dst->height,
                       CLIMG_DEFINES({"INTERPOLATION", sampler->interpolation}),
                       CLIMG_ARGS(CLIMG_READS("src", sampler->src), CLIMG_WRITES("dst", dst),
                                  CLIMG_READS("map_x", map_x), CLIMG_READS("map_y", map_y ? map_y : map_x),
                                  CLIMG_VALUE(sampler->border))},
        error);
}

bool climg_remap(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *map_x,
                 const ClimgImage *map_y, const ClimgWarpParams *params, GError **error)
{
    ClimgSampler sampler;
    return climg_sampler_init(&sampler, src, dst, params, error) &&
           check_map(map_x, map_y ? "x map" : "map", map_y ? 1 : 2, dst->width, dst->height, error) &&
           (!map_y || check_map(map_y, "y map", 1, dst->width, dst->height, error)) &&
           remap(&sampler, map_x, map_y, error);
}

typedef struct {
    const ClimgImage *map;
    const ClimgSampler *sampler;
    ClimgImage *made;
} ChromaMapJob;

static bool make_chroma_map(gpointer data, GError **error)
{
    const ChromaMapJob *job = data;
    const ClimgImage *dst = job->sampler->dst;
    if (climg_scratch_image(job->made, job->map, dst->width, dst->height, CLIMG_DEPTH_32F, 2, error) &&
        climg_subsample_map(job->map, job->made, &job->sampler->grid, error))
        return true;
    climg_image_clear(job->made);
    return false;
}

bool climg_sample_map(const ClimgSampler *sampler, const ClimgMapping *mapping, GError **error)
{
    const ClimgGrid grid = sampler->grid;
    if (!climg_is_subsampled(grid))
        return remap(sampler, &mapping->map, NULL, error);
    ClimgImage *map =
        &mapping->cache
             ->chroma_maps[(grid.step[1] > 1) << 2 | (grid.origin[1] > 0) << 1 | (grid.origin[0] > 0)];
    g_mutex_lock(&mapping->cache->lock);
    const bool is_made =
        map->buffer || climg_run_once(make_chroma_map, &(ChromaMapJob){&mapping->map, sampler, map}, error);
    g_mutex_unlock(&mapping->cache->lock);
    return is_made && remap(sampler, map, NULL, error);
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
