/* The one way in which operations reach a device. Transfers and events follow from what each argument reads
 * and writes, and the kernel is specialised on the type of each image. */
#pragma once

#include "core/image.h"

/* A file of kernels/, with its includes resolved at build time. */
typedef struct {
    const char *name;
    const char *text;
    bool has_parts;        /* its kernels are PARTs, which can share a launch */
    bool has_group_memory; /* and take a `group_memory` */
    bool is_users;         /* both strings were made at run time, and are interned GRefStrings */
} ClimgSource;

/* How a grid is shared out; see kernels/common/shape.h. */
typedef struct {
    int lanes;                     /* positions in a vector: 1, 2, 4, 8 or 16 */
    int group_width, group_height; /* work-items in a group */
    int tile_width, tile_height;   /* positions that a group covers */
} ClimgShape;

/* A compile-time constant. Use these only for what changes the shape of the code, since each combination is
 * a build. Names must be string literals. */
typedef struct {
    const char *name;
    int value;
} ClimgDefine;

#define CLIMG_MAX_TABLE_BYTES 12288
#define CLIMG_MAX_LAUNCH_IMAGES 12
#define CLIMG_MOST_DEFINES 16
#define CLIMG_MOST_ARGS 20

/* An image, which the kernel declares as IMAGE_ARG(name); a value; or a table, which is a value that the
 * kernel gets a `constant` pointer to. */
typedef struct {
    const char *name;
    const ClimgImage *image;
    ClimgAccess access;
    const void *value;
    gsize size;
    bool is_table;
    bool is_pointwise; /* an input that is read only where the output is written, and so may be that output */
} ClimgArg;

typedef struct {
    const ClimgSource *source;
    const char *kernel; /* KERNEL_<this name> is defined, for files that hold several */
    ClimgShape shape;
    int width, height;          /* of the grid */
    const ClimgDefine *defines; /* may be NULL */
    const ClimgArg *args;       /* the first is an image */
} ClimgLaunch;

#define CLIMG_DEFINES(...) ((const ClimgDefine[]){__VA_ARGS__, {0}})
#define CLIMG_ARGS(...) ((const ClimgArg[]){__VA_ARGS__, {0}})
#define CLIMG_READS(name, image)       \
    {                                  \
        name, image, CLIMG_ACCESS_READ \
    }
#define CLIMG_READS_POINTWISE(name, image)                   \
    {                                                        \
        name, image, CLIMG_ACCESS_READ, .is_pointwise = true \
    }
#define CLIMG_WRITES(name, image)       \
    {                                   \
        name, image, CLIMG_ACCESS_WRITE \
    }
#define CLIMG_VALUE(variable)                                     \
    {                                                             \
#variable, .value = &(variable), .size = sizeof(variable) \
    }
#define CLIMG_TABLE(variable)                                                       \
    {                                                                               \
#variable, .value = &(variable), .size = sizeof(variable), .is_table = true \
    }

/* For lists that are put together at run time. They start as zeros, and `more` may be NULL. */
typedef struct {
    ClimgDefine defines[CLIMG_MOST_DEFINES + 1];
    ClimgArg args[CLIMG_MOST_ARGS + 1];
} ClimgLaunchLists;

void climg_add_defines(ClimgLaunchLists *lists, const ClimgDefine *more);
void climg_add_args(ClimgLaunchLists *lists, const ClimgArg *more);

/* Queues the kernel. The images must have passed climg_check_image(). */
bool climg_launch(const ClimgLaunch *launch, GError **error);

/* That they are on one device, and that none that is read overlaps one that is written. */
bool climg_check_launch_images(const ClimgArg *args, GError **error);

/* Between these two, this thread's launches of PARTs that do not touch each other's images become one launch.
 * The second takes whether all went well, and returns whether it still has. They nest. */
void climg_begin_join(void);
bool climg_end_join(bool ok, GError **error);

/* Runs `work` now, apart from any launches that are being joined or recorded, on which it must not depend. */
bool climg_run_once(bool (*work)(gpointer data, GError **error), gpointer data, GError **error);

/* Whether the image's device wants many small work-items, rather than a few long ones. */
bool climg_wants_gpu_shape(const ClimgImage *image);
bool climg_wants_lean_shape(const ClimgImage *image);

/* The alignment of rows that kernels are built for: 1, 4 or 16 bytes on a GPU, and always 1 on a CPU. So few
 * values keep the number of builds low. */
int climg_image_alignment(const ClimgImage *image);

/* A kind of work's shape for each class of device. core/shapes.h names them all. */
typedef struct {
    ClimgShape cpu, gpu;
    ClimgShape lean; /* for a GPU with few registers, if `gpu` needs too many */
} ClimgShapes;

ClimgShape climg_shape(const ClimgShapes *shapes, const ClimgImage *image);

/* For shapes that give a GPU's item one position: the item gets a block of `lanes` by `rows` instead. */
ClimgShape climg_block_shape(const ClimgShapes *shapes, const ClimgImage *image, int lanes, int rows);

/* For kernels that stream through rows, and for those that read the source at scattered positions. */
ClimgShape climg_streaming_shape(const ClimgImage *dst);
ClimgShape climg_gathering_shape(const ClimgImage *dst);

/* For kernels that do little to each pixel of `bytes` bytes. */
int climg_gpu_lanes_for(int bytes);
