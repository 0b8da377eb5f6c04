#pragma once

#include "core/step.h"

/* Reference counted. */
struct ClimgKernel {
    cl_kernel handle;
    size_t group[3];   /* the shape's, or smaller where the device cannot run that */
    guint64 last_step; /* the number of the step whose values it holds; for the submitter */

    int part_count;
    ClimgVariant parts[CLIMG_MOST_PARTS];
    bool is_building;
    GError *rejection; /* a compile error, kept so that the build is not repeated */
};

GHashTable *climg_kernel_cache_new(void);
void climg_kernel_unref(gpointer kernel);

/* Keep the text of a program's own source alive, and let it go. */
void climg_variant_hold(const ClimgVariant *variant);
void climg_variant_release(const ClimgVariant *variant);
bool climg_variants_equal(const ClimgVariant *a, const ClimgVariant *b);

/* Gives the step its kernel, if that needs no build. */
bool climg_step_find_kernel(const ClimgBoundStep *bound);

/* Gives the step its kernel, which is built on first use without holding up other threads. */
bool climg_step_build(const ClimgBoundStep *bound, GError **error);

/* compile.c */
bool climg_compile(const ClimgBoundStep *bound, ClimgKernel *kernel, GError **error);

/* kernel-text.c */

typedef struct {
    char *text, *options, *entry;
    char *description;   /* for the log */
    const char *subject; /* for an error: the description, or the name of a user's program */
    size_t group[2];
} ClimgKernelText;

/* For groups of at most `most_items`. */
ClimgKernelText climg_kernel_text(const ClimgDevice *device, const ClimgStep *step, size_t most_items);
void climg_kernel_text_clear(ClimgKernelText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgKernelText, climg_kernel_text_clear)
