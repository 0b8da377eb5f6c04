/* How a filter's values get to its frames. They are loaded, checked against the stream and built first, so a
 * bad set is refused before anything has changed. */
#include "base/filter.h"

static bool load(GstClimgFilter *self, GstClimgSettings *settings, GError **error)
{
    return gst_climg_settings_check(settings, error) &&
           (!self->element->load ||
            self->element->load(settings, self->values.active, self->output.device, error));
}

/* Takes over `job`, which may be NULL. */
static void replace_job(GstClimgFilter *self, GstClimgJob *job)
{
    g_clear_pointer(&self->job, gst_climg_job_free);
    self->job = job;
    GST_OBJECT_LOCK(self);
    g_autoptr(ClimgMapping) old = self->mapping;
    self->mapping = job && job->mapping ? climg_mapping_ref(job->mapping) : NULL;
    GST_OBJECT_UNLOCK(self);

    GstBaseTransform *base = &self->parent;
    if (!job || job->passes_through == (bool)gst_base_transform_is_passthrough(base))
        return;
    gst_base_transform_set_passthrough(base, job->passes_through);
    /* Both sides chose their pools for the other mode. */
    gst_base_transform_reconfigure_src(base);
    if (self->has_made_frame)
        gst_base_transform_reconfigure_sink(base);
}

void gst_climg_filter_preload(GstClimgFilter *self)
{
    /* They are loaded again with the first caps, which is where faults are reported. */
    g_autoptr(GstClimgSettings) settings = gst_climg_values_start(&self->values);
    if (load(self, settings, NULL))
        gst_climg_values_activate(&self->values, settings);
}

void gst_climg_filter_unload(GstClimgFilter *self)
{
    gst_climg_builder_end(&self->builder, NULL);
    g_clear_pointer(&self->next_job, gst_climg_job_free);
    replace_job(self, NULL);
    gst_climg_values_activate(&self->values, NULL);
}

bool gst_climg_filter_prepare(GstClimgFilter *self, GError **error)
{
    replace_job(self, NULL);
    g_autoptr(GstClimgJob) job = gst_climg_job_new(self, self->values.active, &self->stream, error);
    if (!job || (job->plan && !climg_plan_build(job->plan, error)))
        return false;
    replace_job(self, g_steal_pointer(&job));
    return true;
}

/* Whether the stream goes on with the values that it has. */
static bool refuse(GstClimgFilter *self, const GError *error)
{
    if (self->has_made_frame && !self->element->never_reverts && gst_climg_is_bad_value(error)) {
        gst_climg_values_refuse(&self->values, error);
        return true;
    }
    self->refuses_frames = true;
    gst_climg_post_error(self, error);
    return false;
}

static bool may_change_caps(const GstClimgFilter *self, const GstClimgSettings *settings)
{
    const GstClimgElement *element = self->element;
    const GstClimgSettings *active = self->values.active;
    const GstClimgAxes axes = gst_climg_filter_axes(element, settings);
    const int in[2] = {self->stream.in.info.width, self->stream.in.info.height};
    bool differs = !active || element->geometry == GST_CLIMG_NOT_VIDEO ||
                   axes != gst_climg_filter_axes(element, active) ||
                   (element->changes_caps && element->changes_caps(settings, active));
    for (int axis = 0; axis < 2 && !differs && element->output_side; axis++) {
        const int side = in[axis != (axes == GST_CLIMG_AXES_SWAPPED)];
        differs = element->output_side(settings, axis, side) != element->output_side(active, axis, side);
    }
    return differs;
}

static void set_trial(GstClimgFilter *self, GstClimgSettings *settings)
{
    GST_OBJECT_LOCK(self);
    self->trial = settings;
    GST_OBJECT_UNLOCK(self);
}

/* The output that negotiating with `settings` would come to. */
static bool predict_output(GstClimgFilter *self, GstClimgSettings *settings, GstClimgStream *stream,
                           GError **error)
{
    GstBaseTransform *base = &self->parent;
    const GstBaseTransformClass *klass = GST_BASE_TRANSFORM_GET_CLASS(base);
    g_autoptr(GstCaps) in = gst_pad_get_current_caps(base->sinkpad), chosen = NULL;
    if (!in)
        return true;
    set_trial(self, settings);
    g_autoptr(GstCaps) possible = klass->transform_caps(base, GST_PAD_SINK, in, NULL);
    g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(base->srcpad, possible);
    const bool is_taken = !gst_caps_is_empty(taken);
    chosen = klass->fixate_caps(base, GST_PAD_SINK, in, gst_caps_ref(is_taken ? taken : possible));
    set_trial(self, NULL);
    if (!gst_climg_filter_read_output(self, chosen, stream, error))
        return false;
    return is_taken ||
           (self->element->geometry == GST_CLIMG_NOT_VIDEO
                ? gst_climg_invalid(error, "The new values make a tensor that downstream does not take")
                : gst_climg_invalid(error,
                                    "The new values make frames of %dx%d, which downstream does not take",
                                    stream->out.info.width, stream->out.info.height));
}

/* Takes over `job`. If its values lead to other caps, set_caps prepares them again, with the kernels built.
 */
static void activate(GstClimgFilter *self, GstClimgJob *job)
{
    if (may_change_caps(self, job->settings)) {
        gst_climg_history_drain(&self->parent);
        gst_base_transform_reconfigure_src(&self->parent);
    }
    gst_climg_values_activate(&self->values, job->settings);
    replace_job(self, job);
}

/* Plans loaded values for the stream, and activates them now or once their kernels are built. */
static bool take_up(GstClimgFilter *self, GstClimgSettings *settings, bool may_come_late, GError **error)
{
    GstClimgStream stream = self->stream;
    if (may_change_caps(self, settings) && !predict_output(self, settings, &stream, error))
        return false;
    g_autoptr(GstClimgJob) job = gst_climg_job_new(self, settings, &stream, error);
    if (!job)
        return false;
    if (job->plan && may_come_late && !climg_plan_is_built(job->plan)) {
        self->next_job = g_steal_pointer(&job);
        gst_climg_builder_begin(&self->builder, self->next_job->plan);
        return true;
    }
    if (job->plan && !climg_plan_build(job->plan, error))
        return false;
    activate(self, g_steal_pointer(&job));
    return true;
}

/* The values are planned again, because downstream may have changed the caps during the build. */
static bool finish_building(GstClimgFilter *self)
{
    g_autoptr(GError) error = NULL;
    const bool built = gst_climg_builder_end(&self->builder, &error);
    g_autoptr(GstClimgJob) job = g_steal_pointer(&self->next_job);
    return (built && (!job || take_up(self, job->settings, false, &error))) || refuse(self, error);
}

bool gst_climg_filter_refresh(GstClimgFilter *self)
{
    /* A stream that is neither live nor synchronised can wait for a build, so its next frame has the new
     * values.
     */
    const bool may_come_late = self->job && self->has_made_frame && g_atomic_int_get(&self->is_paced) &&
                               !self->element->never_reverts && !gst_climg_values_are_tied(&self->values);
    if (may_come_late && gst_climg_builder_is_busy(&self->builder))
        return true;
    if (!finish_building(self))
        return false;
    g_autoptr(GstClimgSettings) settings = gst_climg_values_take(&self->values);
    g_autoptr(GError) error = NULL;
    return !settings || (load(self, settings, &error) && take_up(self, settings, may_come_late, &error)) ||
           refuse(self, error);
}

bool gst_climg_filter_refresh_for_caps(GstClimgFilter *self)
{
    if (!finish_building(self))
        return false;
    /* Values that cannot change the caps are checked against the new stream, at its first frame. */
    if (self->has_made_frame && self->element->geometry == GST_CLIMG_KEEPS_GEOMETRY)
        return true;
    g_autoptr(GstClimgSettings) settings = gst_climg_values_take(&self->values);
    g_autoptr(GError) error = NULL;
    if (!settings)
        return self->values.active;
    if (!load(self, settings, &error))
        return refuse(self, error);
    if (self->has_stream)
        gst_base_transform_reconfigure_src(&self->parent);
    gst_climg_values_activate(&self->values, settings);
    replace_job(self, NULL);
    return true;
}
