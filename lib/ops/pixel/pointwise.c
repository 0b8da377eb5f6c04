#include "ops/pixel/pointwise.h"
#include "core/shapes.h"

bool climg_check_mask(const ClimgImage *mask, const ClimgImage *dst, GError **error)
{
    return climg_check_type(mask, "mask", CLIMG_DEPTH_8U, 1, error) &&
           climg_check_size(mask, "mask", dst->width, dst->height, error);
}

ClimgImage climg_as_samples(const ClimgImage *image)
{
    ClimgImage samples = *image;
    samples.width *= image->channels;
    samples.channels = 1;
    return samples;
}

ClimgShape climg_pointwise_shape(const ClimgImage *dst, int bytes, int *rows)
{
    *rows = climg_wants_gpu_shape(dst) ? 2 : 1;
    return climg_block_shape(&climg_pointwise_blocks, dst, climg_gpu_lanes_for(bytes), *rows);
}

bool climg_pointwise(const ClimgPointwise *job, GError **error)
{
    static const char *const names[] = {"dst", "first", "second", "third", "fourth"};
    static const ClimgSample no_values[4];
    ClimgImage images[G_N_ELEMENTS(names)] = {*job->dst};
    int count = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(job->inputs) && job->inputs[i]; i++)
        images[count++] = *job->inputs[i];
    if (job->mask)
        images[count++] = *job->mask;

    /* Rows of samples fill every lane, and one build serves all channel counts that need no telling apart. */
    const bool as_samples = job->by_sample && !job->mask;
    const guint32 kept = job->kept_channels & ((1U << job->dst->channels) - 1);
    const int period = !as_samples ? 0 : job->values || job->device_values || kept ? job->dst->channels : 1;

    ClimgArg args[G_N_ELEMENTS(names) + 3] = {0};
    int widest = 1, rows;
    for (int i = 0; i < count; i++) {
        if (as_samples)
            images[i] = climg_as_samples(&images[i]);
        widest = MAX(widest, climg_pixel_bytes(&images[i]));
        args[i] = (ClimgArg){names[i], &images[i], i ? CLIMG_ACCESS_READ : CLIMG_ACCESS_WRITE,
                             .is_pointwise = true};
    }
    args[count] = job->device_values ? (ClimgArg)CLIMG_READS("values", job->device_values)
                                     : (ClimgArg){"values", .value = job->values ? job->values : no_values,
                                                  .size = sizeof no_values};
    args[count + 1] = job->arguments.name ? job->arguments : (ClimgArg)CLIMG_VALUE(no_values[0]);

    /* A CPU takes a cache line at a time, or a whole number of periods. */
    const int runs = climg_wants_gpu_shape(job->dst) ? 1 : period == 3 ? 3 : MAX(4 / widest, 1);
    /* Sixteen bytes are too much arithmetic for one of a GPU's items. */
    const ClimgShape shape = climg_pointwise_shape(job->dst, MAX(widest, 2), &rows);
    return climg_launch(
        &(ClimgLaunch){job->source, "pointwise", shape, images->width, images->height,
                       CLIMG_DEFINES({"OPERATION", job->operation}, {"SOURCES", count - 1},
                                     {"MASKED", job->mask != NULL}, {"KEPT", (int)kept}, {"PERIOD", period},
                                     {"VALUES_ON_DEVICE", job->device_values != NULL}, {"RUNS", runs},
                                     {"ROWS", rows}),
                       args},
        error);
}
