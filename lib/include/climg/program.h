#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* The caller's own OpenCL C, which defines
 *
 *     float4 process(int2 position, climg_frame input, const float *params)
 *
 * to return R, G, B and A in 0..1 for a pixel of the output. It may use input.width, input.height,
 * climg_read(input, int2) and climg_sample(input, float2). Names that begin with climg_ are reserved. */
typedef struct ClimgProgram ClimgProgram;

#define CLIMG_MAX_PROGRAM_VALUES 32

typedef struct {
    gsize size;
    ClimgInterpolation interpolation; /* of climg_sample() */
    ClimgBorder border;
    guint32 border_color; /* 0xAARRGGBB */
    float values[32];     /* what `params` points to; changing them builds nothing */
} ClimgProgramParams;

#define CLIMG_PROGRAM_PARAMS_INIT                                                                   \
    {                                                                                               \
        sizeof(ClimgProgramParams), CLIMG_INTERPOLATION_LINEAR, CLIMG_BORDER_REPLICATE, 0xFF000000, \
        {                                                                                           \
            0, 0, 0, 0                                                                              \
        }                                                                                           \
    }

/* `name` stands for the source in the compiler's messages. A device keeps the kernels of the latest 16. */
CLIMG_API ClimgProgram *climg_program_new(const char *source, const char *name);
CLIMG_API void climg_program_free(ClimgProgram *program);

/* Runs the program for each pixel of `dst`. The frames are of any sizes, and both 8U or both deeper integers.
 * YUV is seen as R, G and B. Gray is read as equal R, G and B, and written as BT.601 luma. The program is
 * compiled when it first meets their types, so this is where CLIMG_ERROR_BUILD comes from. */
CLIMG_API bool climg_run_program(const ClimgFrame *src, const ClimgFrame *dst, const ClimgProgram *program,
                                 const ClimgProgramParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgProgram, climg_program_free)

G_END_DECLS
