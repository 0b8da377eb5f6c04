#include "elements/compose/compositor-copies.h"

/* With the aggregator's own. More would only wait for the memory. */
#define MOST_THREADS 8

typedef struct {
    GPtrArray *pads;
    ClimgDevice *device;
    int next; /* atomic */
} Work;

GstTaskPool *gst_climg_copiers_new(void)
{
    GstTaskPool *copiers = gst_shared_task_pool_new();
    gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(copiers), MOST_THREADS - 1);
    gst_task_pool_prepare(copiers, NULL);
    return copiers;
}

static void take_frames(gpointer data)
{
    Work *work = data;
    for (guint i; (i = g_atomic_int_add(&work->next, 1)) < work->pads->len;)
        gst_climg_compositor_pad_take_frame(work->pads->pdata[i], work->device, NULL);
}

void gst_climg_copy_inputs(GstTaskPool *copiers, const GPtrArray *pads, const bool *shows,
                           ClimgDevice *device)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < pads->len; i++)
        if (shows[i] && gst_climg_compositor_pad_needs_host_copy(pads->pdata[i], device))
            g_ptr_array_add(waiting, pads->pdata[i]);
    if (waiting->len < 2)
        return;

    Work work = {waiting, device};
    const guint helpers = MIN(MIN(waiting->len, g_get_num_processors()), MOST_THREADS) - 1;
    gpointer tasks[MOST_THREADS];
    for (guint i = 0; i < helpers; i++)
        tasks[i] = gst_task_pool_push(copiers, take_frames, &work, NULL);
    take_frames(&work);
    for (guint i = 0; i < helpers; i++)
        gst_task_pool_join(copiers, tasks[i]);
}
