/* A filter's work for one set of values: planning it, and running it on a frame. */
#include "base/filter.h"
#include <gst/climg/memory.h>

ClimgMapping *gst_climg_map_scaling(const GstClimgPicture *picture, const double scale[2],
                                    const double shift[2], GError **error)
{
    const GstVideoInfo *out = &picture->stream->out.info;
    const double matrix[9] = {scale[0], 0, shift[0], 0, scale[1], shift[1], 0, 0, 1};
    return climg_mapping_new_matrix(out->width, out->height, matrix, CLIMG_MAPS_INPUT_TO_OUTPUT,
                                    CLIMG_HORIZON_CLIP_NEGATIVE, error);
}

static bool work(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    GstClimgJob *job = data;
    const GstClimgElement *element = ((GstClimgFilter *)job->picture.element)->element;
    if (!element->process)
        return climg_warp_frame(src, dst, job->mapping, job->settings->border_color, &job->settings->sampling,
                                error);
    job->picture.src = src;
    job->picture.dst = dst;
    return element->process(job->settings, &job->picture, error);
}

static void free_own_state(GstClimgJob *job)
{
    const GstClimgElement *element = ((GstClimgFilter *)job->picture.element)->element;
    if (job->own_state && element->clear_state)
        element->clear_state(job->own_state);
    g_clear_pointer(&job->own_state, g_free);
}

static bool make_plan(GstClimgJob *job, const GstClimgElement *element, GError **error)
{
    job->picture.state = job->own_state = g_malloc0(element->state_size);
    job->plan = climg_plan_new(job->picture.device, &job->stream.in.frame,
                               job->passes_through ? NULL : &job->stream.out.frame, work, job, error);
    if (element->by_frame)
        free_own_state(job);
    return job->plan;
}

GstClimgJob *gst_climg_job_new(GstClimgFilter *filter, GstClimgSettings *settings,
                               const GstClimgStream *stream, GError **error)
{
    const GstClimgElement *element = filter->element;
    g_autoptr(GstClimgJob) job = g_new0(GstClimgJob, 1);
    job->settings = gst_climg_settings_ref(settings);
    job->stream = *stream;
    job->picture = (GstClimgPicture){GST_ELEMENT(filter), filter->output.device, &job->stream};
    job->passes_through = element->is_identity && element->is_identity(settings, stream);
    if (element->map && !(job->mapping = element->map(settings, &job->picture, error)))
        return NULL;
    const bool has_work = (element->process || element->map) && (element->by_frame || !job->passes_through);
    return !has_work || make_plan(job, element, error) ? g_steal_pointer(&job) : NULL;
}

void gst_climg_job_free(GstClimgJob *job)
{
    climg_plan_free(job->plan);
    free_own_state(job);
    climg_mapping_unref(job->mapping);
    gst_climg_settings_unref(job->settings);
    g_free(job);
}

/* A rawvideoparse leaves out the spare chroma row of interlaced video, and so does the output then, so that
 * raw files keep their layout. */
static void keep_input_length(GstBuffer *output, GstBuffer *input, const GstClimgStream *stream)
{
    const GstVideoInfo *info = &stream->out.info;
    const gsize length = gst_buffer_get_size(input);
    if (length >= info->size || !stream->in.frame.interlaced || stream->in.info.finfo != info->finfo ||
        !gst_climg_buffer_has_default_layout(input, &stream->out))
        return;
    gst_buffer_set_size(output, (gssize)length);
    if (!gst_buffer_get_video_meta(output))
        gst_buffer_add_video_meta_full(output, GST_VIDEO_FRAME_FLAG_INTERLACED, GST_VIDEO_INFO_FORMAT(info),
                                       info->width, info->height, GST_VIDEO_INFO_N_PLANES(info),
                                       (gsize *)info->offset, (int *)info->stride);
}

static bool run_job(GstClimgFilter *self, const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    GstClimgJob *job = self->job;
    job->picture.state = job->own_state ? job->own_state : self->state;
    gst_climg_profile_begin_frame(&self->output.profile);
    const bool queued =
        self->element->by_frame ? work(src, dst, job, error) : climg_plan_run(job->plan, src, dst, error);
    gst_climg_profile_end_frame(&self->output.profile);
    return queued;
}

GstBuffer *gst_climg_filter_take_input(GstClimgFilter *self, GstBuffer *input, ClimgFrame *src,
                                       GError **error)
{
    const GstClimgElement *element = self->element;
    g_autoptr(GstBuffer) source = gst_climg_input_take(&self->input, input, self->output.device, src, error);
    if (!source)
        return NULL;
    const bool takes_fields = !element->refuses_fields && element->geometry == GST_CLIMG_KEEPS_GEOMETRY;
    const bool is_taken =
        !src->interlaced || takes_fields || gst_climg_invalid(error, GST_CLIMG_NEEDS_PROGRESSIVE);
    return is_taken ? g_steal_pointer(&source) : NULL;
}

bool gst_climg_filter_make_output(GstClimgFilter *self, GstBuffer *input, const ClimgFrame *src,
                                  GstBuffer *output, GError **error)
{
    ClimgFrame dst = self->stream.out.frame;
    if (self->element->by_frame) {
        self->job->picture.input = input;
        self->job->picture.output = output;
    }
    if (!output)
        return run_job(self, src, NULL, error) &&
               gst_climg_output_throttle(&self->output, src->planes[0].buffer, error);

    for (ClimgImage *plane = dst.planes; plane < dst.planes + G_N_ELEMENTS(dst.planes) && plane->width;
         plane++)
        plane->buffer = gst_climg_memory_buffer(gst_buffer_peek_memory(output, 0));
    dst.interlaced = src->interlaced;
    keep_input_length(output, input, &self->stream);
    return run_job(self, src, &dst, error) && gst_climg_output_pad_fields(&self->stream.out, &dst, error) &&
           gst_climg_output_submit(&self->output, output, error);
}

bool gst_climg_filter_run(GstClimgFilter *self, GstBuffer *input, GstBuffer *output, GError **error)
{
    ClimgFrame src;
    g_autoptr(GstBuffer) source = gst_climg_filter_take_input(self, input, &src, error);
    return source && gst_climg_filter_make_output(self, input, &src, output, error);
}
