/* Libraries that are loaded when first needed, so that other programs pay nothing for them. */
#pragma once

#include <climg/error.h>

typedef struct {
    const char *const *sonames; /* newest first; the functions that we call are the same in each */
    const char *const *names;
    void **functions;
    gsize once;
    char *failure;
} ClimgLazyLibrary;

#define CLIMG_LAZY_POINTER(name) __typeof__(name) *name;
#define CLIMG_LAZY_NAME(name) #name,

/* Defines `table`, with a pointer for each function that LIST(X) names, and `table_library` to fill it. */
#define CLIMG_LAZY_LIBRARY(table, LIST, ...)                                                      \
    static struct {                                                                               \
        LIST(CLIMG_LAZY_POINTER)                                                                  \
    } table;                                                                                      \
    static ClimgLazyLibrary table##_library = {(const char *const[]){__VA_ARGS__, NULL},          \
                                               (const char *const[]){LIST(CLIMG_LAZY_NAME) NULL}, \
                                               (void **)&table}

/* Any thread may call this, any number of times. */
bool climg_lazy_library_load(ClimgLazyLibrary *library, GError **error);
