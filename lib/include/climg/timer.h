#pragma once

#include <climg/device.h>

G_BEGIN_DECLS

/* Adds up the time that the device spends in the kernels of chosen calls. */
typedef struct ClimgTimer ClimgTimer;

/* The first timer turns on the driver's profiling, which slows every later launch on the device a little. */
CLIMG_API ClimgTimer *climg_timer_new(ClimgDevice *device, GError **error);
CLIMG_API void climg_timer_free(ClimgTimer *timer);

/* The operations that this thread calls between the two are timed. Timers do not nest. */
CLIMG_API void climg_timer_start(ClimgTimer *timer);
CLIMG_API void climg_timer_stop(ClimgTimer *timer);

/* Waits for the timed operations, and gives their total since the timer was made. */
CLIMG_API bool climg_timer_read(ClimgTimer *timer, double *seconds, GError **error);

typedef enum {
    CLIMG_DELAY_WAITING, /* for a device's kernels and transfers */
    CLIMG_DELAY_COPYING, /* pixels on the host, or from and to CUDA memory */
} ClimgDelay;

/* The seconds that the calling thread has spent in that kind of delay, since it began. */
CLIMG_API double climg_thread_delay(ClimgDelay delay);

typedef enum {
    CLIMG_ACTIVITY_IDLE,
    CLIMG_ACTIVITY_KERNELS,
    CLIMG_ACTIVITY_TRANSFERS, /* and no kernel can run until they end */
} ClimgActivity;

/* What the device is doing at this moment about the work that fences and maps have asked for. It waits for
 * nothing, and many samples show what limits the device. */
CLIMG_API ClimgActivity climg_device_activity(ClimgDevice *device);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgTimer, climg_timer_free)

G_END_DECLS
