#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

#define CLIMG_API __attribute__((visibility("default")))

#define CLIMG_ERROR (climg_error_quark())

typedef enum {
    CLIMG_ERROR_INVALID,   /* a bad parameter, image or file */
    CLIMG_ERROR_LIMIT,     /* something is larger than the library or the device allows */
    CLIMG_ERROR_NO_DEVICE, /* no driver is installed, or no device matches */
    CLIMG_ERROR_BUILD,     /* a kernel did not compile; the message holds the compiler's log */
    CLIMG_ERROR_DEVICE,    /* an OpenCL call failed */
    CLIMG_ERROR_NOT_BUILT, /* the call needs an optional library that this build or system lacks */
} ClimgError;

CLIMG_API GQuark climg_error_quark(void);

G_END_DECLS
