#pragma once

#include <climg/error.h>

G_BEGIN_DECLS

/* An OpenCL device with its queues, compiled kernels and spare memory. */
typedef struct ClimgDevice ClimgDevice;

typedef enum {
    CLIMG_COUNTER_UPLOADS,       /* copies from host to device; none where they share memory */
    CLIMG_COUNTER_DOWNLOADS,     /* copies from device to host */
    CLIMG_COUNTER_ALLOCATIONS,   /* blocks of device or pinned memory taken from the driver */
    CLIMG_COUNTER_KERNEL_BUILDS, /* programs given to the driver's compiler */
    CLIMG_COUNTER_LAUNCHES,      /* kernels run */
    CLIMG_COUNTER_HOST_COPIES,   /* images and frames copied by the host, from or to ordinary memory */
} ClimgCounter;

/* The names of all devices, in index order; empty with no driver. Free with g_strfreev(). */
CLIMG_API char **climg_device_list(void);

/* Opens the device that `selector` names: "gpu", "cpu", an index of one or two digits, or part of a name,
 * in any letter case. "" is the first GPU, or else any device. NULL is $CLIMG_DEVICE, or else "".
 * A device that is already open in this process is shared. */
CLIMG_API ClimgDevice *climg_device_open(const char *selector, GError **error);
CLIMG_API ClimgDevice *climg_device_ref(ClimgDevice *device);
CLIMG_API void climg_device_unref(ClimgDevice *device);

/* Valid for as long as the device. */
CLIMG_API const char *climg_device_name(const ClimgDevice *device);

/* The total since the device was opened, over all its users. */
CLIMG_API guint64 climg_device_counter(ClimgDevice *device, ClimgCounter counter);

/* Waits for all the work queued so far. */
CLIMG_API bool climg_device_finish(ClimgDevice *device, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgDevice, climg_device_unref)

G_END_DECLS
