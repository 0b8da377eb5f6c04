#include "elements/filter/redact-hold.h"

static double shared_length(const double a[4], const double b[4], int axis)
{
    return MAX(MIN(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - MAX(a[axis], b[axis]), 0);
}

/* The intersection over union, or 0 if `seen` may be another subject: it has another type, or leaves more
 * than half of `held` in view. Ids prove nothing, since many detectors number each frame afresh. */
static double likeness(const GstClimgHeldRegion *seen, const GstClimgHeldRegion *held)
{
    const double shared = shared_length(seen->box, held->box, 0) * shared_length(seen->box, held->box, 1);
    const double held_area = held->box[2] * held->box[3];
    if (shared <= 0 || seen->type != held->type || shared < held_area / 2)
        return 0;
    return shared / (seen->box[2] * seen->box[3] + held_area - shared);
}

/* Only the best match goes, so that of two subjects side by side, the one that is missed stays hidden. */
static void take_over(GArray *held, const GstClimgHeldRegion *seen)
{
    double best = 0;
    guint match = 0;
    for (guint i = 0; i < held->len; i++) {
        const double score = likeness(seen, &g_array_index(held, GstClimgHeldRegion, i));
        if (score > best) {
            best = score;
            match = i;
        }
    }
    if (best > 0)
        g_array_remove_index_fast(held, match);
}

void gst_climg_hold_regions(GArray *held, const GArray *seen, guint64 step, guint64 hold)
{
    for (guint i = held->len; i-- > 0;) {
        GstClimgHeldRegion *region = &g_array_index(held, GstClimgHeldRegion, i);
        if (step > hold || (region->age += step) > hold || hold == 0)
            g_array_remove_index_fast(held, i);
    }
    for (guint i = 0; i < seen->len; i++)
        take_over(held, &g_array_index(seen, GstClimgHeldRegion, i));
    g_array_append_vals(held, seen->data, seen->len);
}
