/* A launch with all that it needs, so that it can wait in a batch or be run again by a plan. */
#pragma once

#include "core/launch.h"
#include "core/opencl.h"

enum {
    CLIMG_MOST_PARTS = 4,
    CLIMG_MOST_STEP_IMAGES = 16,
};

/* Everything that a part's code depends on. Strings are literals or interned, and are compared by address. */
typedef struct {
    ClimgSource source;
    const char *kernel;
    ClimgShape shape;
    int define_count, image_count;
    ClimgDefine defines[CLIMG_MOST_DEFINES];
    ClimgDefine images[CLIMG_MAX_LAUNCH_IMAGES];
} ClimgVariant;

typedef struct {
    enum {
        CLIMG_ARG_IMAGE, /* whose bytes are its view */
        CLIMG_ARG_VALUE,
        CLIMG_ARG_TABLE,
    } kind;
    const void *bytes;
    gsize size;
} ClimgPartArg;

/* A copy of one ClimgLaunch, less its buffers. */
typedef struct {
    ClimgVariant variant;
    int columns, rows; /* of tiles */
    int arg_count;
    ClimgPartArg args[CLIMG_MOST_ARGS];
    guint8 bytes[];
} ClimgPart;

typedef struct ClimgKernel ClimgKernel;

/* Reference counted. Once it has its kernel, it does not change. */
typedef struct {
    int part_count;
    ClimgPart *parts[CLIMG_MOST_PARTS];
    ClimgKernel *kernel;
    guint64 number; /* given at its first launch */
} ClimgStep;

/* A step and its images, in the order of the parts' arguments. It holds references to their buffers. */
typedef struct {
    ClimgStep *step;
    int image_count;
    ClimgImage images[CLIMG_MOST_STEP_IMAGES];
    ClimgAccess access[CLIMG_MOST_STEP_IMAGES];
} ClimgBoundStep;

/* step.c */
void climg_bound_step_add(ClimgBoundStep *bound, const ClimgLaunch *launch);
bool climg_bound_step_has_room(const ClimgBoundStep *bound, const ClimgLaunch *launch);
void climg_bound_step_clear(ClimgBoundStep *bound);
/* Builds the kernel if need be, and queues it. */
bool climg_bound_step_run(const ClimgBoundStep *bound, GError **error);

/* Where arguments lie on the device. With no `tables`, those are the device's own. */
typedef struct {
    const cl_mem *images, *tables;
    bool has_values; /* the kernel holds the other arguments already */
} ClimgStepMemory;

cl_int climg_step_set_arguments(ClimgDevice *device, const ClimgStep *step, cl_kernel kernel,
                                ClimgStepMemory memory);
cl_int climg_enqueue_step(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                          cl_event *done);

/* launch.c */

/* The steps that a thread's launches make while they are recorded, and not run. */
typedef struct {
    GArray *steps;   /* of ClimgBoundStep */
    bool needs_host; /* the work reads results on the host, so the steps are not all of it */
} ClimgRecording;

/* Returns the recording that this one replaces. Either may be NULL. */
ClimgRecording *climg_swap_recording(ClimgRecording *recording);

/* Queues the launches that this thread holds back. Fails if they are being recorded, and `buffer` may depend
 * on them. */
bool climg_before_host_access(const ClimgBuffer *buffer, ClimgAccess access, GError **error);
