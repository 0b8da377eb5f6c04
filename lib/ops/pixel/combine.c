/* Two frames into one, after the second and the mask have been brought to the first's form. */
#include "ops/planes.h"
#include <climg/arithmetic.h>
#include <climg/color.h>
#include <climg/composite.h>
#include <climg/copy.h>
#include <climg/resize.h>

typedef struct {
    const ClimgFrame *second;
    const ClimgImage *mask;
    ClimgArithmeticOperation operation;
    ClimgArithmeticParams arithmetic;
    ClimgCompositeParams composite;
} Job;

/* A frame in another form, and the scratch frames that it took. */
typedef struct {
    const ClimgFrame *frame;
    ClimgFrame converted, resized;
} Brought;

static void brought_clear(Brought *brought)
{
    climg_frame_clear(&brought->converted);
    climg_frame_clear(&brought->resized);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Brought, brought_clear)

static bool samples_mean_the_same(const ClimgFrame *a, const ClimgFrame *b)
{
    const ClimgLayoutInfo *info = climg_layout_info(a);
    return a->layout == b->layout && a->planes->depth == b->planes->depth &&
           climg_frame_is_limited(a) == climg_frame_is_limited(b) && a->transfer == b->transfer &&
           a->primaries == b->primaries && a->alpha == b->alpha &&
           (info->model != CLIMG_MODEL_YUV || a->matrix == b->matrix) &&
           (!info->chroma_shift[0] || a->site == b->site);
}

static bool stretch(const ClimgFrame *src, const ClimgFrame *dst, gpointer unused, GError **error)
{
    ClimgResizeParams params = CLIMG_RESIZE_PARAMS_INIT;
    params.interpolation = CLIMG_INTERPOLATION_AUTO;
    return climg_resize_frame(src, dst, NULL, 0, &params, error);
}

static bool bring(Brought *brought, const ClimgFrame *frame, const ClimgFrame *form, GError **error)
{
    const ClimgImage *own = frame->planes, *wanted = form->planes;
    brought->frame = frame;
    if (!samples_mean_the_same(frame, form)) {
        if (!climg_scratch_frame(&brought->converted, form, form->layout, own->width, own->height,
                                 wanted->depth, error))
            return false;
        brought->converted.interlaced = frame->interlaced;
        brought->frame = &brought->converted;
        if (!climg_convert_color(frame, brought->frame, NULL, error))
            return false;
    }
    if (own->width == wanted->width && own->height == wanted->height)
        return true;
    const ClimgFrame *unscaled = brought->frame;
    brought->frame = &brought->resized;
    return climg_scratch_frame(&brought->resized, unscaled, form->layout, wanted->width, wanted->height,
                               wanted->depth, error) &&
           climg_for_each_field(unscaled, brought->frame, stretch, NULL, error);
}

static bool bring_mask(Brought *brought, const ClimgFrame *mask, const ClimgFrame *first, GError **error)
{
    if (!climg_check_frame(mask, "mask", error))
        return false;
    ClimgFrame form = *mask;
    form.layout = CLIMG_LAYOUT_GRAY;
    form.range = CLIMG_RANGE_FULL;
    form.planes[0] = (ClimgImage){.buffer = first->planes->buffer,
                                  .width = first->planes->width,
                                  .height = first->planes->height,
                                  .depth = CLIMG_DEPTH_8U};
    return bring(brought, mask, &form, error);
}

/* `work` has a Job, whose other inputs are filled in here. */
static bool for_each_pair_of_planes(const ClimgFrame *first, const ClimgFrame *second, const ClimgFrame *mask,
                                    const ClimgFrame *dst, const ClimgPlaneWork *work, GError **error)
{
    if (!climg_check_frames(first, dst, error) || !climg_check_frame(second, "second source", error))
        return false;
    g_auto(Brought) picture = {0}, weights = {0};
    ClimgFrame form = *first;
    form.layout = climg_working_layout(first, work);
    if (!bring(&picture, second, &form, error) || (mask && !bring_mask(&weights, mask, first, error)))
        return false;
    Job *job = (Job *)work->data;
    job->second = picture.frame;
    job->mask = mask ? weights.frame->planes : NULL;
    return climg_for_each_plane(first, dst, work, error);
}

static bool combine_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    Job job = *(const Job *)data;
    const ptrdiff_t index = plane->src - plane->frame->planes;
    const bool keeps_alpha = job.operation != CLIMG_ARITHMETIC_SET;
    if (keeps_alpha && climg_layout_info(plane->frame)->places[3] == PLACE(index, 0) && index > 0)
        return climg_keep_plane(plane, error);
    job.arithmetic.kept_channels = keeps_alpha ? climg_spare_channels(plane) : 0;
    job.arithmetic.subsampled_x = plane->grid.step[0] > 1;
    job.arithmetic.subsampled_y = plane->grid.step[1] > 1;
    return climg_combine(plane->src, &job.second->planes[index], job.mask, plane->dst, job.operation,
                         &job.arithmetic, error);
}

bool climg_combine_frames(const ClimgFrame *first, const ClimgFrame *second, const ClimgFrame *mask,
                          const ClimgFrame *dst, ClimgArithmeticOperation operation,
                          const ClimgArithmeticParams *params, GError **error)
{
    Job job = {.operation = operation, .arithmetic = CLIMG_ARITHMETIC_PARAMS_INIT};
    /* Chroma can be mixed or replaced, but its sums and products mean nothing. */
    const bool treats_chroma = operation == CLIMG_ARITHMETIC_BLEND || operation == CLIMG_ARITHMETIC_SET;
    const ClimgPlaneWork work = {combine_plane, &job, treats_chroma ? CLIMG_ALL_PLANES : CLIMG_CHROMA_KEPT,
                                 CLIMG_READS_IN_PLACE};
    return climg_take_params(&job.arithmetic, params, error) &&
           for_each_pair_of_planes(first, second, mask, dst, &work, error);
}

static bool composite_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    Job job = *(const Job *)data;
    job.composite.alpha_first = plane->spare_channel == 0;
    job.composite.premultiplied = plane->frame->alpha == CLIMG_ALPHA_PREMULTIPLIED;
    return climg_composite(plane->src, job.second->planes, job.mask, plane->dst, &job.composite, error);
}

typedef struct {
    const ClimgFrame *source, *mask;
    ClimgCompositeMode mode;
} Layer;

static bool composite_rgba(const ClimgFrame *backdrop, const ClimgFrame *dst, gpointer data, GError **error)
{
    const Layer *layer = data;
    Job job = {.composite = CLIMG_COMPOSITE_PARAMS_INIT};
    job.composite.mode = layer->mode;
    const ClimgPlaneWork work = {composite_plane, &job, CLIMG_ALL_PLANES, CLIMG_READS_IN_PLACE};
    return for_each_pair_of_planes(backdrop, layer->source, layer->mask, dst, &work, error);
}

bool climg_composite_frames(const ClimgFrame *backdrop, const ClimgFrame *source, const ClimgFrame *mask,
                            const ClimgFrame *dst, ClimgCompositeMode mode, GError **error)
{
    if (!climg_check_frames(backdrop, dst, error) || !climg_check_same_size(backdrop, dst, error))
        return false;
    if (!climg_layout_info(backdrop)->has_alpha)
        return climg_invalid(error, "Compositing needs a backdrop with alpha");
    /* The operators take zero for black. */
    ClimgFrame form = *backdrop;
    if (climg_layout_info(backdrop)->model == CLIMG_MODEL_YUV) {
        form.layout = CLIMG_LAYOUT_RGBA;
        form.range = CLIMG_RANGE_FULL;
        form.planes->depth = CLIMG_DEPTH_16U;
    }
    return climg_work_in_form(backdrop, dst, &form, composite_rgba, &(Layer){source, mask, mode}, error);
}
